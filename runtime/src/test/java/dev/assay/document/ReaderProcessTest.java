package dev.assay.document;

import static dev.assay.document.DocumentTextTest.fixture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.testing.Slow;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;

@Slow
class ReaderProcessTest {
  private static final Duration LONG = Duration.ofMinutes(2);

  @Test
  void aFileOverTheMemoryLimitIsUnreadableAndTheNextIsRead() throws IOException {
    var png = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(3_000, 3_000, BufferedImage.TYPE_3BYTE_BGR), "png", png);
    var reader = new ReaderProcess(24, LONG, LONG);
    assertThat(reader.read(Format.PICTURE, png.toByteArray()))
        .isEqualTo(Reading.unreadable("it is too large: it needs over 24 MiB of memory"));
    assertThat(reader.read(Format.PICTURE, fixture("dot.webp")).kind())
        .isEqualTo(Reading.Kind.PICTURE);
  }

  /** The fixture's drawings each draw the next one ten times, twelve deep. */
  @Test
  void aPdfThatNeverEndsIsUnreadable() throws IOException {
    assertThat(
            new ReaderProcess(512, Duration.ofSeconds(2), LONG)
                .read(Format.PDF, fixture("loop.pdf")))
        .isEqualTo(
            Reading.unreadable(
                "it is too large or damaged: it needs over 2 seconds of processor time"));
  }

  @Test
  void aMissedDeadlineOrAFailedStartIsNotTheFilesFault() throws IOException {
    byte[] pdf = fixture("loop.pdf");
    assertThatThrownBy(
            () -> new ReaderProcess(512, LONG, Duration.ofMillis(50)).read(Format.PDF, pdf))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("did not answer in time");
    assertThatThrownBy(() -> new ReaderProcess(1, LONG, LONG).read(Format.PDF, pdf))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("ended with code 1");
  }
}
