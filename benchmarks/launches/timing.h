// Prints the median microseconds of one launch in a chain, and of one that is waited for.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>

template <class Launch, class Wait>
void time_launches(Launch launch, Wait wait) {
  constexpr int kLaunches = 500, kRounds = 31;
  for (const bool waits_for_each : {false, true}) {
    double times[kRounds];
    for (double& time : times) {
      const auto start = std::chrono::steady_clock::now();
      for (unsigned key = 0; key < kLaunches; ++key) {
        launch(key);
        if (waits_for_each) wait();
      }
      wait();
      time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(times, times + kRounds);
    printf("%s %.2f\n", waits_for_each ? "waited" : "chained", times[kRounds / 2] / kLaunches);
  }
}
