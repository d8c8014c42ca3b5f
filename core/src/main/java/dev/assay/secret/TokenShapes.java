package dev.assay.secret;

import dev.assay.value.Digest;
import java.util.List;
import java.util.regex.Matcher;

/** The tokens that can be recognised by their form alone. */
final class TokenShapes {
  /** Markdown puts a backslash before these two, and JSON may double it. */
  private static final String UNDERSCORE = "\\\\{0,2}_";

  private static final String DASH = "\\\\{0,2}-";

  /** What may stand between two lines of a key: escaped line ends, indentation, line numbers. */
  private static final String GAP = "(?:(?!-----)[^\"]){0,100}?";

  /**
   * Placeholders, and the examples in the manuals of AWS and of JSON web tokens, are no secrets.
   */
  private static final String NO_EXAMPLE =
      "(?![\\w.\\\\-]{0,60}?(?:EXAMPLE|[xX]{8}|0{12}|eyJzdWIiOiIxMjM0NTY3ODkw))";

  static final List<Spelling> ALL =
      List.of(
          token(
              "github-token",
              "gh[pousr]_[A-Za-z0-9]{30,}+|github_pat_~{30,}+",
              "ghp",
              "gho",
              "ghu",
              "ghs",
              "ghr",
              "github"),
          token("gitlab-token", "gl(?:pat|ptt|dt|rt)-~{20,}+", "glp", "gldt", "glrt"),
          token("npm-token", "npm_[A-Za-z0-9]{36,}+", "npm"),
          token("pypi-token", "pypi-AgE~{40,}+", "pypi"),
          token("hugging-face-token", "hf_[A-Za-z0-9]{30,}+", "hf_", "hf\\"),
          token("anthropic-key", "sk-ant-[a-z]{3,6}\\d\\d-~{20,}+", "sk-", "sk\\"),
          token(
              "openai-key",
              "sk-(?:(?:proj|svcacct|admin|or)-~{32,}+|[A-Za-z0-9]{32,}+)",
              "sk-",
              "sk\\"),
          token(
              "stripe-key", "[sr]k_(?:live|test)_[A-Za-z0-9]{20,}+", "sk_", "rk_", "sk\\", "rk\\"),
          token("slack-token", "xox[abeprs]-\\d~{16,}+", "xox"),
          token(
              "slack-webhook",
              "hooks\\.slack\\.com/services/T\\w+/B\\w+/[A-Za-z0-9]{20,}+",
              "hooks.slack"),
          token("aws-key", "A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])", "AKIA", "ASIA"),
          token(
              "google-key", "AIza~{35,}+|GOCSPX-~{24,}+|ya29\\.~{30,}+", "AIza", "GOCSPX", "ya29"),
          token("sendgrid-key", "SG\\.~{20,}+\\.~{40,}+", "SG."),
          token("json-web-token", "eyJ~{10,}+\\.eyJ~{10,}+\\.~{10,}+", "eyJ"),
          new Spelling(
              "private-key",
              List.of("PRIVATE KEY"),
              () ->
                  "-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?>"
                      + GAP
                      + "[A-Za-z0-9+/]{40,}+=*+)++(?:"
                      + GAP
                      + "-----END [A-Z ]+-----|\\s+[A-Za-z0-9+/=]+(?=\\s*\\z))?"));

  private TokenShapes() {}

  /** In a shape, ~ stands for a letter, a digit, a dash or an underscore. */
  private static Spelling token(String name, String shape, String... anchors) {
    String regex =
        shape
            .replace("_", UNDERSCORE)
            .replaceAll("-(?![^\\[]*])", Matcher.quoteReplacement(DASH))
            .replace("~", "(?:[\\w-]|\\\\{1,2}[_-])");
    // A judge must be able to tell two tokens apart, and four digits of a hash give nothing away.
    return new Spelling(
        token -> name + "-" + Digest.of(token.replace("\\", "")).hex().substring(0, 4),
        List.of(anchors),
        true,
        () -> Spelling.TOKEN_START + "(?=" + regex + ")" + NO_EXAMPLE + "(?:" + regex + ")");
  }
}
