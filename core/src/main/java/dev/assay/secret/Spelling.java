package dev.assay.secret;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One way in which a secret can be written. It is matched against bytes read as Latin-1. */
final class Spelling {
  private static final Pattern ALPHANUMERIC = Pattern.compile("[A-Za-z0-9]+");

  /** A token starts after anything but a letter or digit, or after an escape such as \n. */
  static final String TOKEN_START =
      "(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\\\\u\\p{XDigit}{4}))";

  private static final String LINE_BREAK = "(?:\\r?\\n|(?:\\\\{1,4}r)?\\\\{1,4}n)?";

  /** A long value is matched in pieces of this length, since one pattern would fill the stack. */
  private static final int PIECE = 240;

  /** Pieces overlap by this much, so that they make one mark and none is short. */
  private static final int SHARED = 24;

  /** Gives the name in the mark for a match. */
  final UnaryOperator<String> naming;

  /** Every match holds one of these. With none, the pattern is tried on all input. */
  final List<String> anchors;

  /** Whether an anchor counts only at the start of a word, as sk- does not in task-only. */
  final boolean startsWord;

  private final Supplier<String> regex;
  private volatile @Nullable Pattern pattern;

  Spelling(String name, List<String> anchors, Supplier<String> regex) {
    this(_ -> name, anchors, false, regex);
  }

  Spelling(
      UnaryOperator<String> naming,
      List<String> anchors,
      boolean startsWord,
      Supplier<String> regex) {
    this.startsWord = startsWord;
    this.naming = naming;
    this.anchors = anchors;
    this.regex = regex;
  }

  /** Compiled on first use, since most secrets never show up. */
  Pattern pattern() {
    Pattern compiled = pattern;
    if (compiled == null) {
      compiled = Pattern.compile(regex.get());
      pattern = compiled;
    }
    return compiled;
  }

  /** A value as it is or with any of its characters escaped, in UTF-16, and in base64. */
  static List<Spelling> of(String name, String value) {
    var all = new ArrayList<Spelling>();
    // A short value or a plain word could be part of a longer, harmless one.
    boolean whole = value.length() < 8 || CredentialRules.isPlain(value);
    int[] characters = value.codePoints().toArray();
    for (int from = 0; from == 0 || from + SHARED < characters.length; from += PIECE) {
      String piece =
          new String(characters, from, Math.min(PIECE + SHARED, characters.length - from));
      all.add(
          new Spelling(
              name,
              anchors(piece),
              () -> whole ? TOKEN_START + escapable(piece) + "(?![A-Za-z0-9])" : escapable(piece)));
    }
    if (CredentialRules.isPlain(value)) {
      return all;
    }
    String wide = wide(value);
    all.add(new Spelling(name, List.of(wide), () -> Pattern.quote(wide)));
    byte[] bytes = value.getBytes(UTF_8);
    for (int from = 0;
        from == 0 ? bytes.length >= 6 : from + SHARED < bytes.length;
        from += PIECE) {
      for (int offset = 0; offset < 3; offset++) {
        all.add(
            base64(
                name,
                Arrays.copyOfRange(bytes, from, Math.min(from + PIECE + SHARED, bytes.length)),
                offset));
      }
    }
    return all;
  }

  /**
   * The commonest spellings of a value, as Latin-1. Each is under the ending that names it in a
   * stored mark, so that another process can write it again.
   */
  static Map<String, String> usual(String value) {
    byte[] bytes = value.getBytes(UTF_8);
    String plain = new String(bytes, ISO_8859_1);
    var all = new LinkedHashMap<String, String>();
    all.put("", plain);
    all.put("_json", plain.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n"));
    all.put(
        "_url",
        Pattern.compile("[^\\w.~-]")
            .matcher(plain)
            .replaceAll(sign -> "%%%02X".formatted((int) sign.group().charAt(0))));
    all.put("_utf16", wide(value));
    for (int offset = 0; offset < 3; offset++) {
      all.put("_base64at" + offset, base64(bytes, offset));
    }
    return all;
  }

  /** Without its last zero byte, this is also found in big-endian text. */
  private static String wide(String value) {
    return new String(value.getBytes(StandardCharsets.UTF_16LE), ISO_8859_1)
        .replaceFirst("\0\\z", "");
  }

  /** The characters that depend on these bytes alone, when {@code offset} others go before them. */
  private static String base64(byte[] bytes, int offset) {
    byte[] shifted = ByteBuffer.allocate(offset + bytes.length).put(offset, bytes).array();
    return Base64.getEncoder()
        .encodeToString(shifted)
        .substring(firstOwn(offset), shifted.length * 8 / 6);
  }

  private static int firstOwn(int offset) {
    return (offset * 8 + 5) / 6;
  }

  private static Spelling base64(String name, byte[] bytes, int offset) {
    String text = base64(bytes, offset);
    int start = firstOwn(offset);
    // Wrapped lines are longer than this, so a break can spoil only one of the two halves.
    int half = Math.min(text.length(), 48) / 2;
    return new Spelling(
        name,
        anchors(text.substring(0, half), text.substring(half, 2 * half)),
        () -> {
          var regex = new StringBuilder();
          for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            regex.append(i > 0 && (start + i) % 4 == 0 ? LINE_BREAK : "");
            regex.append(
                c == '+'
                    ? "(?:-|" + escapable("+") + ")"
                    : c == '/' ? "(?:_|" + escapable("/") + ")" : String.valueOf(c));
          }
          return regex.toString();
        });
  }

  /** The longest run of letters and digits in each text, since no escaping touches those. */
  private static List<String> anchors(String... texts) {
    List<String> runs =
        Arrays.stream(texts)
            .map(
                text ->
                    ALPHANUMERIC
                        .matcher(text)
                        .results()
                        .map(MatchResult::group)
                        .max(Comparator.comparingInt(String::length))
                        .orElse(""))
            .toList();
    return runs.stream().allMatch(run -> run.length() >= Secrets.SHORTEST_ANCHOR)
        ? runs
        : List.of();
  }

  private static String escapable(String value) {
    return value.codePoints().mapToObj(Spelling::escapable).collect(joining());
  }

  /** One character, as a URL, JSON (also within JSON), a shell or HTML may write it. */
  private static String escapable(int codePoint) {
    String character = Character.toString(codePoint);
    if (codePoint < 128 && Character.isLetterOrDigit(codePoint)) {
      return character;
    }
    byte[] bytes = character.getBytes(UTF_8);
    var ways = new ArrayList<String>();
    ways.add("(?i:" + HexFormat.of().withPrefix("(?:%(?:25)?|\\\\{1,4}x)").formatHex(bytes) + ")");
    ways.add(
        character
            .chars()
            .mapToObj(unit -> "\\\\{1,4}u(?i:%04x)".formatted(unit))
            .collect(joining()));
    ways.add("&(?:#\\w{2,6}|amp|lt|gt|quot|apos);");
    ways.add(
        switch (codePoint) {
          case '\\' -> "\\\\{4}|\\\\{2}|\\\\";
          case '\n' -> "\\\\{1,4}n|\\n";
          case '\r' -> "\\\\{1,4}r|\\r";
          case '\t' -> "\\\\{1,4}t|\\t";
          case ' ' -> "\\+|\\\\{0,2} ";
          default -> "\\\\{0,7}" + Pattern.quote(new String(bytes, ISO_8859_1));
        });
    return "(?:" + String.join("|", ways) + ")";
  }
}
