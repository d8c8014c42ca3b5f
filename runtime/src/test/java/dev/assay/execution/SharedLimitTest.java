package dev.assay.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.plan.Slot;
import dev.assay.process.Waiting;
import dev.assay.runs.SlotPool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedLimitTest {
  @ParameterizedTest
  @CsvSource({"1,3", "4,1", "4,3", "4,9"})
  void runsFillTheLimitTogetherAndNeverPassIt(int limit, int slotsOfEach) throws Exception {
    var shared = new SharedLimit(limit);
    var running = new AtomicInteger();
    var most = new AtomicInteger();
    var done = new AtomicInteger();
    var full = new CountDownLatch(limit);
    List<Slot> slots =
        IntStream.rangeClosed(1, slotsOfEach)
            .mapToObj(i -> new Slot("case", "skill", i, null))
            .toList();
    SlotPool.Work work =
        _ -> {
          most.accumulateAndGet(running.incrementAndGet(), Math::max);
          full.countDown();
          Waiting.pause(Duration.ofSeconds(20), () -> full.getCount() == 0);
          running.decrementAndGet();
          done.incrementAndGet();
        };

    var runs = new ArrayList<Future<?>>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int run = 0; run < 8; run++) {
        SharedLimit.Share share = shared.join();
        runs.add(
            threads.submit(
                () -> {
                  try (share) {
                    share.run(slots, limit, () -> false, work);
                  }
                  return null;
                }));
      }
    }

    assertThat(runs).allMatch(run -> run.state() == Future.State.SUCCESS);
    assertThat(most).hasValue(limit);
    assertThat(done).hasValue(8 * slotsOfEach);
  }
}
