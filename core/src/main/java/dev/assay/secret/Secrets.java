package dev.assay.secret;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and masks a fixed set of secrets, however each is spelt. Other bytes stay as they are. */
public final class Secrets {
  static final int SHORTEST_ANCHOR = 3;
  private static final int BUCKETS = 1 << 12;

  public static final Secrets NONE = new Secrets(List.of());

  /** Tokens of well-known shapes, whoever they belong to. */
  public static final Secrets SHAPES = new Secrets(TokenShapes.ALL);

  /** The marks in a stored input. A stream that looks for them never cuts one in two. */
  static final Secrets MARKS =
      new Secrets(List.of(new Spelling("", List.of(Marks.START), Marks.IN_INPUT::pattern)));

  private final List<Spelling> spellings;

  /** The anchors by a hash of their first bytes, so that one pass serves any number of secrets. */
  private final Anchor[] @Nullable [] buckets;

  private final Naming naming;

  private record Anchor(String text, int spelling) {}

  /** Where a secret stands. */
  record Span(int start, int end, String name) {}

  /** Chooses what a mark says. */
  public interface Naming {
    /** Takes the secret's name, and the bytes that were found, as Latin-1. */
    String of(String name, String found);
  }

  private Secrets(List<Spelling> spellings, Anchor[] @Nullable [] buckets, Naming naming) {
    this.spellings = spellings;
    this.buckets = buckets;
    this.naming = naming;
  }

  private Secrets(List<Spelling> spellings) {
    this(spellings, new Anchor[BUCKETS][], (name, _) -> name);
    for (int i = 0; i < spellings.size(); i++) {
      for (String text : spellings.get(i).anchors) {
        int bucket = bucket(text.getBytes(ISO_8859_1), 0);
        Anchor[] old = buckets[bucket];
        Anchor[] grown = old == null ? new Anchor[1] : Arrays.copyOf(old, old.length + 1);
        grown[grown.length - 1] = new Anchor(text, i);
        buckets[bucket] = grown;
      }
    }
  }

  /** The secrets with these values, each of which is mapped to its name. */
  public static Secrets of(Map<String, String> nameByValue) {
    return new Secrets(
        nameByValue.entrySet().stream()
            .flatMap(secret -> Spelling.of(secret.getValue(), secret.getKey()).stream())
            .toList());
  }

  /** These, and tokens of well-known shapes. */
  public Secrets withShapes() {
    return new Secrets(Stream.concat(spellings.stream(), TokenShapes.ALL.stream()).toList())
        .named(naming);
  }

  /** The same secrets, with other marks. */
  public Secrets named(Naming other) {
    return new Secrets(spellings, buckets, other);
  }

  /** The same secrets, adding the name of each one that is masked to a set. */
  public Secrets noting(Set<String> masked) {
    return named(
        (name, found) -> {
          masked.add(name);
          return naming.of(name, found);
        });
  }

  public boolean isEmpty() {
    return spellings.isEmpty();
  }

  /** Gives the very same array if it holds no secret. */
  public byte[] mask(byte[] bytes) {
    return mask(bytes, find(bytes));
  }

  /** Gives the very same string if it holds no secret. */
  public String mask(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    List<Span> spans = find(bytes);
    return spans.isEmpty() ? text : new String(mask(bytes, spans), UTF_8);
  }

  /** Masks each text within a stored record. */
  public <T extends Record> T mask(T record) {
    return isEmpty() ? record : RecordTexts.replace(record, this::mask);
  }

  /**
   * Whether a name, which is never masked, holds a secret or a word from one of a text's secrets.
   */
  public boolean showsIn(String name, String text) {
    String masked = mask(text);
    if (masked.equals(text)) {
      return !mask(name).equals(name);
    }
    String real = text.toLowerCase(Locale.ROOT);
    String left = masked.toLowerCase(Locale.ROOT);
    return Arrays.stream(name.toLowerCase(Locale.ROOT).split("[^a-z0-9]+", -1))
        .anyMatch(word -> word.length() >= 6 && real.contains(word) && !left.contains(word));
  }

  byte[] mask(byte[] bytes, List<Span> spans) {
    if (spans.isEmpty()) {
      return bytes;
    }
    var masked = new ByteArrayOutputStream(bytes.length);
    int done = 0;
    for (Span span : spans) {
      masked.write(bytes, done, span.start - done);
      String found = new String(bytes, span.start, span.end - span.start, ISO_8859_1);
      masked.writeBytes(Marks.of(naming.of(span.name, found)).getBytes(UTF_8));
      done = span.end;
    }
    masked.write(bytes, done, bytes.length - done);
    return masked.toByteArray();
  }

  /**
   * Finds the secrets, in order. Those that overlap make one span, so that no part of either is
   * left.
   */
  List<Span> find(byte[] bytes) {
    BitSet likely = likely(bytes);
    if (likely.isEmpty()) {
      return List.of();
    }
    String text = new String(bytes, ISO_8859_1);
    var found = new ArrayList<Span>();
    likely.stream()
        .mapToObj(spellings::get)
        .forEach(
            spelling ->
                spelling
                    .pattern()
                    .matcher(text)
                    .results()
                    .forEach(
                        match ->
                            found.add(
                                new Span(
                                    match.start(),
                                    match.end(),
                                    spelling.naming.apply(match.group())))));
    found.sort(Comparator.comparingInt(Span::start).thenComparingInt(span -> -span.end));
    var joined = new ArrayList<Span>();
    for (Span span : found) {
      if (joined.isEmpty() || joined.getLast().end <= span.start) {
        joined.add(span);
      } else if (joined.getLast().end < span.end) {
        Span first = joined.removeLast();
        joined.add(new Span(first.start, span.end, first.name));
      }
    }
    return joined;
  }

  /** The spellings whose patterns are worth trying. */
  private BitSet likely(byte[] bytes) {
    var likely = new BitSet();
    for (int i = 0; i < spellings.size(); i++) {
      likely.set(i, spellings.get(i).anchors.isEmpty());
    }
    for (int at = 0; at + SHORTEST_ANCHOR <= bytes.length && !spellings.isEmpty(); at++) {
      Anchor[] anchors = buckets[bucket(bytes, at)];
      if (anchors != null) {
        for (Anchor anchor : anchors) {
          if (!likely.get(anchor.spelling)
              && standsAt(anchor.text, bytes, at)
              && !(spellings.get(anchor.spelling).startsWord && isInWord(bytes, at))) {
            likely.set(anchor.spelling);
          }
        }
      }
    }
    return likely;
  }

  /** Whether two letters go before a place, and cannot be the end of an escape such as %AB. */
  private static boolean isInWord(byte[] bytes, int at) {
    return at >= 2
        && Character.isLetter(bytes[at - 1])
        && Character.isLetter(bytes[at - 2])
        && !(HexFormat.isHexDigit(bytes[at - 1]) && HexFormat.isHexDigit(bytes[at - 2]));
  }

  private static int bucket(byte[] bytes, int at) {
    return (bytes[at] * 961 + bytes[at + 1] * 31 + bytes[at + 2]) & (BUCKETS - 1);
  }

  private static boolean standsAt(String text, byte[] bytes, int at) {
    int same = 0;
    while (same < text.length()
        && at + same < bytes.length
        && (bytes[at + same] & 0xff) == text.charAt(same)) {
      same++;
    }
    return same == text.length();
  }
}
