package dev.assay.secret;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The credentials that stand in a conversation or a diff, and in no variable. Such texts are full
 * of code, so a value counts only if it does not look like code.
 */
public final class PastedSecrets {
  private static final int MOST = 2_000;

  /** How far a name may reach to either side of the word that makes it a credential's. */
  private static final int NAME_CHARS = 40;

  private static final List<String> WORDS =
      List.of("key", "token", "secret", "pass", "pwd", "auth", "cred", "bearer", "_pat", "_pw");

  private static final Pattern NAMED =
      Pattern.compile(
          "([\\w.-]++)[\"'`*]{0,3}+(\\h*+(?:=>?|:=?+(?:\\*\\*)?+)\\h*+|\\h+(?:is|was)(?:"
              + " now)?:?\\h+|\\h+)(?:(?i:bearer|basic)\\h+)?+([\"'`]?+)([^\\s\"'`]{6,500}+)");

  /** As in "the password for staging is …", where a value must have a digit to count. */
  private static final Pattern TOLD =
      Pattern.compile(
          "(?i)(password|passphrase|token|secret|key)\\h(?:for|to|of|on|in)\\h[^\\n"
              + "]{1,60}?(?:\\h(?:is|was)(?: now)?:?|:)\\h+[\"'`]?([^\\s\"'`]{6,500}+)");

  private static final Pattern PHRASE =
      Pattern.compile(
          "(?i)(pass(?:word|phrase|wd))[\"']?(?:\\h*+[=:]|\\his)\\h*+[\"'`]([^\"'`\\n"
              + "]{6,200}+)[\"'`]");

  private static final Pattern ON_COMMAND_LINE =
      Pattern.compile(
          "(?:curl\\h[^\\n"
              + "]{0,500}?(?<=\\h)(?:-u|--user)\\h*+[\"']?[^\\s:]++:|(?:mysql\\w*|sshpass)\\h[^\\n"
              + "]{0,200}?(?<=\\h)-p\\h?+[\"']?)([^\\s\"'`]++)");

  private static final Pattern ADDRESS = Pattern.compile("://[^\\s\"'`<>]{1,2000}+");
  private static final Pattern CLOSING = Pattern.compile("[,;.)\\]}*]+$");
  private static final Pattern CODE = Pattern.compile("[$<{%].*|.*(?:\\w[(\\[]|\\$\\{).*");
  private static final Pattern LETTERS_AND_DIGITS =
      Pattern.compile("(?=.*\\d)(?=.*\\p{L})[^.]*|.{20,}\\d.*");

  private final Map<String, String> nameByValue = new LinkedHashMap<>();
  private @Nullable Secrets built;

  public void learn(String text) {
    String searched = lowerCase(text);
    // Searching for the words first is what keeps a file of 200 MB to seconds.
    Matcher named = NAMED.matcher(text);
    Matcher told = TOLD.matcher(text);
    Matcher phrase = PHRASE.matcher(text);
    for (String word : WORDS) {
      for (int at = searched.indexOf(word); at >= 0; at = searched.indexOf(word, at + 1)) {
        int end = Math.min(text.length(), at + NAME_CHARS + 600);
        if (named.region(startOfName(text, at), end).lookingAt()) {
          learn(named.group(1), named.group(2), !named.group(3).isEmpty(), named.group(4));
        }
        if (told.region(at, end).lookingAt()) {
          learn(told.group(1), " ", false, told.group(2));
        }
        if (phrase.region(at, end).lookingAt()) {
          add(phrase.group(1), CredentialRules.secretsIn("secret", phrase.group(2)));
        }
      }
    }
    if (text.contains("curl") || text.contains("mysql") || text.contains("sshpass")) {
      ON_COMMAND_LINE
          .matcher(text)
          .results()
          .forEach(found -> add("password", CredentialRules.secretsIn("secret", found.group(1))));
    }
    if (text.contains("://")) {
      ADDRESS
          .matcher(text)
          .results()
          .forEach(address -> add("password", CredentialRules.secretsIn("url", address.group())));
    }
  }

  /** The text without these, the known ones, and tokens of well-known shapes. */
  public String mask(String text, KnownSecrets known) {
    if (built == null) {
      built = Secrets.of(nameByValue);
    }
    return built.mask(known.outputMasker(true).mask(text));
  }

  private void learn(String name, String between, boolean quoted, String written) {
    String value = quoted ? written : CLOSING.matcher(written).replaceFirst("");
    if (CODE.matcher(value).matches()) {
      return;
    }
    boolean mixed = LETTERS_AND_DIGITS.matcher(value).matches();
    boolean isSecret;
    if (name.equalsIgnoreCase("key") || (between.isBlank() && !name.startsWith("--"))) {
      // Most keys are those of maps, and most words after "token" are prose.
      isSecret = mixed && value.length() >= (name.matches("(?i)password|passwd") ? 8 : 12);
    } else {
      boolean asInShell = between.equals("=") && name.matches("[A-Z][A-Z0-9_]*|--.*");
      isSecret = mixed || quoted || asInShell || value.matches("\\w+(-\\w+){2,}");
    }
    if (isSecret && (name.equalsIgnoreCase("bearer") || CredentialRules.isCredential(name))) {
      add(name, CredentialRules.secretsIn("secret", value));
    }
  }

  private void add(String name, List<String> values) {
    for (String value : values) {
      if (nameByValue.size() < MOST
          && !CODE.matcher(value).matches()
          && nameByValue.putIfAbsent(value, name.replaceFirst("^-+", "")) == null) {
        built = null;
      }
    }
  }

  private static int startOfName(String text, int at) {
    int start = at;
    while (start > Math.max(0, at - NAME_CHARS) && isOfName(text.charAt(start - 1))) {
      start--;
    }
    return start;
  }

  private static boolean isOfName(char c) {
    return c < 128 && (Character.isLetterOrDigit(c) || "_.-".indexOf(c) >= 0);
  }

  /** Char by char, so that positions stay the same. */
  private static String lowerCase(String text) {
    char[] chars = text.toCharArray();
    for (int i = 0; i < chars.length; i++) {
      chars[i] = Character.toLowerCase(chars[i]);
    }
    return new String(chars);
  }
}
