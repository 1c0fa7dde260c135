#pragma once

#include <atomic>
#include <functional>

namespace smear {

/// Runs work that may start threads, with Python's lock released. On the main thread, Ctrl-C sets the flag that `work`
/// is given, and then raises whatever Python's handler does. If that handler raises nothing, `work` is run again.
///
/// Throws in a process that was forked after an earlier call, where the threads that oneTBB counts on are gone.
void guarded_call(const std::function<void(const std::atomic<bool>* stop)>& work);

/// Whether this is such a process.
bool has_lost_threads();

}  // namespace smear
