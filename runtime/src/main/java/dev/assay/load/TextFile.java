package dev.assay.load;

import com.glaforge.i18n.io.CharsetToolkit;
import dev.assay.value.Position;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a user's text file: UTF-8, UTF-16 with its byte order mark, or Excel's Windows-1252. */
final class TextFile {
  private static final long LARGEST = 256L << 20;
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  private static final Pattern ACCENTED_WORD =
      Pattern.compile("\\w{0,12}\\P{ASCII}[\\w\\P{ASCII}]{0,12}");

  private TextFile() {}

  /** Throws a {@link ProblemException} if the file cannot be read as text. */
  static String read(Path path, String name, Problems problems) {
    try {
      if (!Files.isRegularFile(path)) {
        throw new ProblemException(
            Position.of(name),
            Files.exists(path) ? "this is not a regular file" : "there is no such file",
            null);
      }
      if (Files.size(path) > LARGEST) {
        throw new ProblemException(
            Position.of(name),
            "the file is larger than 256 MiB, which is the limit",
            "Split it into several files.");
      }
      return decode(Files.readAllBytes(path), name, problems);
    } catch (IOException e) {
      throw new ProblemException(
          Position.of(name),
          "the file cannot be read"
              + (e instanceof AccessDeniedException
                  ? ": permission denied"
                  : ": " + e.getMessage()),
          null);
    }
  }

  /** The position just after this much of a file. */
  static Position endOf(String file, String text) {
    return new Position(
        file,
        (int) text.chars().filter(c -> c == '\n').count() + 1,
        text.length() - text.lastIndexOf('\n'));
  }

  private static String decode(byte[] bytes, String name, Problems problems) {
    // The library does not look at the last six bytes that it is given.
    Charset charset =
        new CharsetToolkit(Arrays.copyOf(bytes, bytes.length + 6), WINDOWS).guessEncoding();
    String text = new String(bytes, charset).replaceFirst("^\uFEFF", "");
    if (text.indexOf('\0') >= 0) {
      throw new ProblemException(
          endOf(name, text.substring(0, text.indexOf('\0'))),
          "the file is not text from here on",
          "Save it with the encoding UTF-8.");
    }
    Matcher accented = ACCENTED_WORD.matcher(text);
    if (charset.equals(WINDOWS) && accented.find()) {
      problems.add(
          Problem.note(
              name
                  + " is not UTF-8, so it is read as Windows-1252, as in "
                  + Words.quote(accented.group())
                  + "; if that looks wrong, save it as UTF-8"));
    }
    return text;
  }
}
