# Pieces of work on tree/, each with the words of the passages that it cannot be done without. Model-labelled.
- seed: 001-loans#T002
  needs:
    [
      a fourth tool is scanned,
      more than three tools,
      passed the safety talk,
      owes over 1,
      needs_safety_talk,
      safety_talk_on,
    ]
- seed: 001-loans#T003
  needs: [runs seven more days, renewed twice, another member has a hold, renewals_used_up, renewal_count]
- seed: 001-loans#T004
  needs: [first late day, added as integers, 50 cents for each day, costs to replace, A day with no hours is closed]
- seed: 001-loans#T005
  needs: [grade from A to D, graded D MUST leave, from the last return, blunt or broken]
- seed: holds#1.1
  needs: [五件まで, 重複として拒否, 待ち行列の末尾, 個々の工具は指定しない]
- seed: holds#2.1
  needs: [三営業日, ready_until, 時計を引数で, "`cancelled` のいずれか"]
- seed: holds#2.2
  needs: [午後九時から, 十分おきに三回, 送信キューを経由]
- seed: sliding-dues#1.1
  needs: [choose a tier of 0, next anniversary, "pay 3,000 cents"]
- query: How much do I pay if I bring a drill back late, and is there a maximum?
  needs: [50 cents for each day, costs to replace, first late day]
- query: What happens when a member loses their card?
  needs: [the first replacement is free]
- query: how is the database backed up?
  needs: [storage in another town]
- query: Can volunteers still scan when the wifi is down?
  needs: [queues scans]
- query: 取り置きの期限は何日ですか？
  needs: [三営業日]
- query: How many times is a failed notification retried?
  needs: [十分おきに三回]
- diff: |
    --- a/src/loans/renew.ts
    +++ b/src/loans/renew.ts
    @@ -4,3 +4,2 @@ export function renewLoan(loan, holds) {
    -  if (holds.length > 0) return conflict("held_by_another");
    -  if (loan.renewalCount >= 2) return conflict("renewals_used_up");
    +  if (loan.renewalCount >= 5) return conflict("renewals_used_up");
  needs: [renewed twice, another member has a hold]
- diff: |
    --- a/src/fees/late.ts
    +++ b/src/fees/late.ts
    @@ -9,2 +9,3 @@ function chargeLateFee(loan, member) {
    -  const cents = 50 * openDaysOverdue(loan);
    +  const amount = 0.5 * daysOverdue(loan);
    +  log.info(`charged ${member.name} at ${member.address}`);
  needs: [50 cents for each day, added as integers, MUST NOT appear in logs]
- diff: |
    --- a/src/holds/cancel.ts
    +++ b/src/holds/cancel.ts
    @@ -2,2 +2,2 @@ export function cancelHold(hold, reason) {
    -  update(hold, { state: "cancelled", reason });
    +  db.delete(hold);
  needs: [削除せず、理由とともに残す]
