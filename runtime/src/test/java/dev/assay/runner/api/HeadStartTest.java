package dev.assay.runner.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class HeadStartTest {
  @Test
  void onlyTheSameStartWaitsAndEvenAFailureLetsItGo() throws Exception {
    var headStart = new HeadStart(Duration.ofHours(1));
    var second = new FutureTask<>(() -> headStart.send("a", () -> "second"));

    assertThatIOException()
        .isThrownBy(
            () ->
                headStart.send(
                    "a",
                    () -> {
                      Thread thread = Thread.ofPlatform().start(second);
                      while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
                        Thread.onSpinWait();
                      }
                      assertThat(headStart.send("b", () -> "other")).isEqualTo("other");
                      assertThat(second).isNotDone();
                      throw new IOException();
                    }));

    assertThat(second.get()).isEqualTo("second");
  }

  @Test
  void aLongReplyIsNotWaitedFor() throws IOException {
    var headStart = new HeadStart(Duration.ofMillis(1));
    assertThat(headStart.<String>send("a", () -> headStart.send("a", () -> "second")))
        .isEqualTo("second");
  }
}
