package dev.assay.process;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProcessesTest {
  @Test
  void outputThatCannotBeKeptIsAnErrorAndNoShortAnswer() throws IOException {
    var broken =
        new OutputStream() {
          @Override
          public void write(int b) {
            throw new StackOverflowError();
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            write(0);
          }
        };
    var launch = new Launch(List.of("/bin/sh", "-c", "echo answer"), Path.of("/"), Map.of());
    var exchange =
        new Exchange(
            "",
            true,
            Duration.ofSeconds(60),
            broken,
            OutputStream.nullOutputStream(),
            null,
            () -> false);
    try (var processes = new Processes()) {
      assertThatThrownBy(() -> processes.run(launch, exchange))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("could not be kept");
    }
  }
}
