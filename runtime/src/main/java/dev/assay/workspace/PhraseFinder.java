package dev.assay.workspace;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds which of many phrases a text holds, whatever its layout, letter case or escaping. */
final class PhraseFinder {
  /** Each phrase is looked up by this many chars from its middle, since starts are often shared. */
  static final int SHORTEST = 8;

  private static final int FILTER_BITS = 1 << 20;
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\u(\\p{XDigit}{4})|\\\\[nrt]|&#?\\w{2,8};");

  private final Map<String, List<String>> byMiddle = new HashMap<>();
  private final BitSet hashes = new BitSet(FILTER_BITS);

  /** Takes phrases in their {@link #plain} form. */
  PhraseFinder(Collection<String> phrases) {
    for (String phrase : phrases) {
      if (phrase.length() >= SHORTEST) {
        byMiddle
            .computeIfAbsent(
                phrase.substring(middle(phrase), middle(phrase) + SHORTEST), _ -> new ArrayList<>())
            .add(phrase);
        hashes.set(hash(phrase, middle(phrase)));
      }
    }
  }

  /** Only the letters and digits, in lower case, with the escapes of JSON and HTML undone. */
  static String plain(String text) {
    String unescaped =
        text.indexOf('\\') < 0 && text.indexOf('&') < 0
            ? text
            : ESCAPE
                .matcher(text)
                .replaceAll(
                    escape ->
                        escape.group(1) == null
                            ? ""
                            : Matcher.quoteReplacement(
                                Character.toString(Integer.parseInt(escape.group(1), 16))));
    var plain = new StringBuilder(unescaped.length());
    for (int i = 0; i < unescaped.length(); i++) {
      if (Character.isLetterOrDigit(unescaped.charAt(i))) {
        plain.append(Character.toLowerCase(unescaped.charAt(i)));
      }
    }
    return plain.toString();
  }

  /** The phrases that occur in a text, which must be in its {@link #plain} form. */
  Set<String> in(String text) {
    var found = new HashSet<String>();
    for (int at = 0; at + SHORTEST <= text.length(); at++) {
      if (hashes.get(hash(text, at))) {
        for (String phrase : byMiddle.getOrDefault(text.substring(at, at + SHORTEST), List.of())) {
          if (text.startsWith(phrase, at - middle(phrase))) {
            found.add(phrase);
          }
        }
      }
    }
    return found;
  }

  private static int middle(String phrase) {
    return (phrase.length() - SHORTEST) / 2;
  }

  private static int hash(String text, int at) {
    int hash = 0;
    for (int i = at; i < at + SHORTEST; i++) {
      hash = hash * 31 + text.charAt(i);
    }
    return hash & (FILTER_BITS - 1);
  }
}
