#pragma once

#include <cstddef>
#include <exception>
#include <functional>

#ifdef _OPENMP
#define PREPLINE_SIMD _Pragma("omp simd")
#else
#define PREPLINE_SIMD
#endif

namespace prepline {

// What the host supplies. `interrupted` is called only on the thread that starts a job, with the
// job's age in seconds and the share of its tasks that are done; after a long job, once with 1.
struct Runtime {
  int threads = 1;
  bool (*interrupted)(double seconds, double share) = nullptr;
};

class Interrupted : public std::exception {};

// Runs task(0) to task(n_tasks - 1), on one thread if the job touches too few `cells` to repay
// more. Tasks are independent, so results never depend on the thread count. The first exception
// stops the job and is thrown again on the calling thread.
void parallel_for(const Runtime& runtime, std::size_t n_tasks, double cells,
                  const std::function<void(std::size_t)>& task);

// Long loops inside a task call this, so that the job can be stopped.
void checkpoint();

}  // namespace prepline
