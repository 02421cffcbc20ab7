// jemalloc reads this at start. Memory that stays free for a few seconds goes back to the system,
// from a thread of its own, so no call waits for that. It retains no address space, which `ulimit`
// would count, so each slab is a system call, and those for the sizes of records are made large.
extern "C" {
// NOLINTNEXTLINE(*-avoid-non-const-global-variables, misc-use-internal-linkage)
const char* malloc_conf =
    "background_thread:true,dirty_decay_ms:3000,max_background_threads:1,retain:false,"
    "slab_sizes:128-512:16";
}
