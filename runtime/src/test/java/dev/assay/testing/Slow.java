package dev.assay.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Leaves a test, or a class of them, out of {@code scripts/test --fast}. A test is slow if it needs
 * Node, an agent CLI, Chromium, Temporal, bubblewrap or a second JVM, or takes seconds.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag("slow")
@ExtendWith(Slow.Guard.class)
public @interface Slow {
  /**
   * Keeps fast tests from what only slow ones may use. No other test runs beside a slow one in its
   * JVM.
   */
  final class Guard implements BeforeEachCallback, AfterEachCallback {
    private static volatile boolean slowTestIsRunning;

    /** Fails the running test unless it is marked as slow. */
    public static void require(String what) {
      assertThat(slowTestIsRunning)
          .withFailMessage("This test uses %s, so mark it with @Slow.", what)
          .isTrue();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
      slowTestIsRunning = true;
    }

    @Override
    public void afterEach(ExtensionContext context) {
      slowTestIsRunning = false;
    }
  }
}
