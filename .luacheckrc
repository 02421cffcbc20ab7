std = "luajit"
read_globals = { "wrk" }
globals = { "init", "request", "response", "done" }
