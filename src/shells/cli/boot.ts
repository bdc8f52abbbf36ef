#!/usr/bin/env node
// The binary's first file. To compile the rest takes longer than most commands then run. From 22.8 on, Node can keep
// what it has compiled for the next run, but only of the files that are loaded after this call.
require("node:module").enableCompileCache?.();
require("./cli-main.cjs");
