#!/usr/bin/env node
require("./alias.js").launchAs("azurite-queue");
