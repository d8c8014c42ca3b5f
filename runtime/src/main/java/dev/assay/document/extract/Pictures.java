package dev.assay.document.extract;

import dev.assay.document.Format;
import dev.assay.document.Reading;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.stream.MemoryCacheImageInputStream;
import net.coobird.thumbnailator.Thumbnails;
import net.coobird.thumbnailator.filters.Canvas;
import net.coobird.thumbnailator.geometry.Positions;

/** Decodes a picture to see that it is sound, and makes it one that every provider takes. */
final class Pictures {
  /** Anthropic's limits, which are the lowest: 5 MB in base64, and 8,000 pixels a side. */
  private static final int MOST_BYTES = 3_750_000;

  private static final int LONGEST_SIDE = 8_000;

  /** The size to which a picture is scaled down. Models see no more detail than that. */
  private static final double SCALED_PIXELS = 4e6;

  /** Of a picture with more pixels, only every second or third is decoded, to save memory. */
  private static final double DECODED_PIXELS = 25e6;

  static {
    ImageIO.setUseCache(false);
  }

  private Pictures() {}

  static Reading read(byte[] bytes) throws IOException {
    String type = Format.mediaType(bytes).orElseThrow();
    ImageReader reader = ImageIO.getImageReadersByMIMEType(type).next();
    try (var in = new MemoryCacheImageInputStream(new ByteArrayInputStream(bytes))) {
      reader.setInput(in);
      int width = reader.getWidth(0);
      int height = reader.getHeight(0);
      ImageReadParam sampling = reader.getDefaultReadParam();
      int step = (int) Math.ceil(Math.sqrt((double) width * height / DECODED_PIXELS));
      sampling.setSourceSubsampling(step, step, 0, 0);
      reader.addIIOReadWarningListener(
          (_, warning) -> {
            // The JPEG reader fills in grey for what is missing.
            if (warning.startsWith("Truncated") || warning.contains("remature end")) {
              throw new UnreadableException("it is damaged: its end is missing");
            }
          });
      BufferedImage image = reader.read(0, sampling);
      // Google takes no GIF, and OpenAI none that is animated.
      return bytes.length <= MOST_BYTES
              && Math.max(width, height) <= LONGEST_SIDE
              && !type.equals("image/gif")
          ? new Reading(Reading.Kind.PICTURE, "")
          : converted(image);
    } finally {
      reader.dispose();
    }
  }

  private static Reading converted(BufferedImage image) throws IOException {
    double scale =
        Math.min(
            Math.min(1, Math.sqrt(SCALED_PIXELS / image.getWidth() / image.getHeight())),
            (double) LONGEST_SIDE / Math.max(image.getWidth(), image.getHeight()));
    int width = Math.max(1, (int) (image.getWidth() * scale));
    int height = Math.max(1, (int) (image.getHeight() * scale));
    var out = new ByteArrayOutputStream();
    Thumbnails.of(image)
        .forceSize(width, height)
        .imageType(BufferedImage.TYPE_INT_ARGB)
        // JPEG has no transparency.
        .addFilter(new Canvas(width, height, Positions.CENTER, Color.WHITE))
        .outputFormat("jpg")
        .outputQuality(0.85)
        .toOutputStream(out);
    return out.size() > MOST_BYTES
        ? Reading.unreadable("it is too large for a model, even when it is scaled down")
        : new Reading(
            Reading.Kind.CONVERTED_PICTURE, Base64.getEncoder().encodeToString(out.toByteArray()));
  }
}
