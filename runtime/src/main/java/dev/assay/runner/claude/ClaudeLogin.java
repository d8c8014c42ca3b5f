package dev.assay.runner.claude;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.value.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What decides where Claude Code sends its requests, and as whom. The user's settings file is not
 * loaded in an attempt, so this much of it is carried over.
 *
 * @param helpers the settings that name programs which give credentials
 * @param named the variable or helper that takes the place of a stored login, if one does
 */
record ClaudeLogin(Map<String, String> variables, ObjectNode helpers, @Nullable String named) {
  static final ClaudeLogin NONE = new ClaudeLogin(Map.of(), Json.object(), null);

  /**
   * Any such switch but these picks a provider, so that one of a later version is passed on too.
   */
  private static final Pattern PROVIDER =
      Pattern.compile("CLAUDE_CODE_USE_(?!POWERSHELL|NATIVE_|COWORK_|CCR_)\\w+");

  private static final Pattern NEEDED =
      Pattern.compile(
          """
          (?x) ANTHROPIC_\\w+ | CLAUDE_(?:SECURESTORAGE_)?CONFIG_DIR | API_TIMEOUT_MS | NODE_EXTRA_CA_CERTS
          | DISABLE_(?:TELEMETRY|ERROR_REPORTING|PROMPT_CACHING\\w*|INTERLEAVED_THINKING) | (?i:(?:HTTPS?|NO)_PROXY)
          | CLAUDE_CODE_(?: OAUTH_(?:TOKEN|REFRESH_TOKEN|SCOPES|CLIENT_ID) | CUSTOM_OAUTH_URL
            | SKIP_\\w+_(?:AUTH|CRED_CACHE|CREDENTIAL_CHECK) | CLIENT_(?:CERT|KEY\\w*) | CERT_STORE
            | HTTPS?_PROXY | PROXY_RESOLVES_HOSTS | ENABLE_PROXY_AUTH_HELPER | \\w+_HELPER_TTL_MS
            | EXTRA_BODY | ATTRIBUTION_HEADER | MAX_(?:RETRIES|OUTPUT_TOKENS) | GIT_BASH_PATH
            | DISABLE_(?:NONESSENTIAL_TRAFFIC|EXPERIMENTAL_BETAS) )\
          """);

  /** The variables of each cloud, by the switches that pick it. */
  private static final Map<String, String> CLOUDS =
      Map.of(
          "CLAUDE_CODE_USE_(BEDROCK|MANTLE|ANTHROPIC_AWS)", "AWS_\\w+",
          "CLAUDE_CODE_USE_(VERTEX|ANTHROPIC_GOOGLE_CLOUD)",
              "(GOOGLE|GCLOUD|CLOUDSDK|VERTEX)_\\w+|CLOUD_ML_REGION",
          "CLAUDE_CODE_USE_FOUNDRY", "AZURE_\\w+");

  private static final List<String> KEYS =
      List.of("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN");
  private static final List<String> HELPERS =
      List.of(
          "apiKeyHelper",
          "awsAuthRefresh",
          "awsCredentialExport",
          "gcpAuthRefresh",
          "proxyAuthHelper");

  /**
   * Reads the user's set-up.
   *
   * @param shell gives the basic variables, those of the user's that match, and the suite's
   * @param ofSuite the names of the suite's, which win over the settings
   */
  static ClaudeLogin of(
      JsonNode settings,
      Function<Predicate<String>, Map<String, String>> shell,
      Set<String> ofSuite) {
    Function<Predicate<String>, Map<String, String>> merged =
        wanted -> {
          var variables = new TreeMap<>(shell.apply(wanted));
          // As in the CLI itself, the settings file wins over the shell.
          settings.path("env").properties().stream()
              .filter(entry -> wanted.test(entry.getKey()) && !ofSuite.contains(entry.getKey()))
              .forEach(entry -> variables.put(entry.getKey(), entry.getValue().asText()));
          variables
              .entrySet()
              .removeIf(
                  variable ->
                      variable.getValue().isEmpty()
                          || (isProvider(variable.getKey())
                              && !variable.getValue().strip().matches("(?i)1|true|yes|on")));
          return variables;
        };
    List<String> providers =
        merged.apply(ClaudeLogin::isProvider).keySet().stream()
            .filter(ClaudeLogin::isProvider)
            .toList();
    Map<String, String> variables =
        merged.apply(
            name ->
                isProvider(name)
                    || NEEDED.matcher(name).matches()
                    || CLOUDS.entrySet().stream()
                        .anyMatch(
                            cloud ->
                                name.matches(cloud.getValue())
                                    && providers.stream()
                                        .anyMatch(provider -> provider.matches(cloud.getKey()))));
    ObjectNode helpers = Json.object();
    HELPERS.stream()
        .filter(helper -> !settings.path(helper).asText("").isEmpty())
        .forEach(helper -> helpers.set(helper, settings.get(helper)));
    String named =
        Stream.of(
                providers.stream()
                    .filter(provider -> CLOUDS.keySet().stream().anyMatch(provider::matches)),
                KEYS.stream().filter(variables::containsKey),
                Stream.of("apiKeyHelper").filter(helpers::has))
            .flatMap(names -> names)
            .findFirst()
            .orElse(null);
    return new ClaudeLogin(variables, helpers, named);
  }

  boolean isStored() {
    return named == null;
  }

  private static boolean isProvider(String name) {
    return PROVIDER.matcher(name).matches();
  }
}
