def flash(lamp):
    if lamp.seconds % 20 == 0:
        lamp.flash()
