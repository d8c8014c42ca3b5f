package dev.assay.suite;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.assay.value.Stored;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What runs an attempt or a judgment. Values may hold {@code ${NAME}}, and never its expansion. */
public sealed interface Agent {
  /** The name by which users know this kind of agent. */
  String kind();

  /** Whether it is a general model, which can judge and whose name is in the registry. */
  default boolean isCliOrApi() {
    return this instanceof Cli || this instanceof Api;
  }

  /** Whether it is the user's own application, which can change without Assay seeing it. */
  default boolean isUserApplication() {
    return this instanceof Http || this instanceof Command;
  }

  /**
   * Whether it is a program of the user's choice that runs only in a sandbox, unless that is off.
   */
  default boolean asksForSandbox() {
    return this instanceof Acp || (this instanceof Command command && command.sandbox);
  }

  /** The files that decide how the user's own application behaves, as the suite names them. */
  default List<String> inputs() {
    return List.of();
  }

  /**
   * The folder at which its paths and {@code {{suite}}} start, relative to the suite's; null for
   * the suite's own.
   */
  default @Nullable String folder() {
    return null;
  }

  /** The same agent, written in another folder than the suite's. With no paths it stays equal. */
  default Agent writtenIn(@Nullable String other) {
    return switch (this) {
      case Cli cli when cli.executable != null ->
          new Cli(cli.kind, cli.executable, cli.args, cli.env, other);
      case Acp acp ->
          new Acp(
              acp.command,
              acp.env,
              acp.skillsFolder,
              acp.instructionFile,
              acp.systemFile,
              acp.loginFiles,
              acp.inputs,
              other);
      case Http http when !http.inputs.isEmpty() ->
          new Http(
              http.request,
              http.headers,
              http.answer,
              http.errorWhen,
              http.health,
              http.reset,
              http.inputs,
              other);
      case Command own ->
          new Command(
              own.command,
              own.output,
              own.env,
              own.inputs,
              own.pictures,
              own.skillsFolder,
              own.emptyHome,
              own.sandbox,
              other);
      case Cli _, Http _, Api _, Outside _, Scripted _ -> this;
    };
  }

  /** Whether the name of a model means the same to both. */
  default boolean hasModelsOf(Agent other) {
    return kind().equals(other.kind())
        && switch (this) {
          case Cli _ -> true;
          case Api api -> other instanceof Api same && Objects.equals(api.baseUrl, same.baseUrl);
          case Acp _, Http _, Command _, Outside _, Scripted _ -> equals(other);
        };
  }

  /** The agent that a bare name stands for, if that type needs no settings. */
  static Optional<Agent> named(String name) {
    return AgentType.named(name)
        .flatMap(
            type ->
                switch (type.family()) {
                  case CLI -> Optional.of(new Cli(name, null, List.of(), Map.of()));
                  case API ->
                      Optional.of(
                          new Api(
                              name,
                              null,
                              null,
                              new Sampling(null, null, null, null, List.of()),
                              null));

                  case ACP, HTTP, COMMAND, SCRIPTED -> Optional.empty();
                });
  }

  default boolean has(AgentType.Quirk quirk) {
    return AgentType.named(kind()).filter(type -> type.has(quirk)).isPresent();
  }

  /** An installed agent CLI. */
  @Stored("Cli")
  record Cli(
      String kind,
      @Nullable String executable,
      List<String> args,
      Map<String, String> env,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String folder)
      implements Agent {
    public Cli(
        String kind, @Nullable String executable, List<String> args, Map<String, String> env) {
      this(kind, executable, args, env, null);
    }

    public Cli {
      args = List.copyOf(args);
      env = Collections.unmodifiableMap(new TreeMap<>(env));
    }
  }

  /**
   * Any agent that speaks the Agent Client Protocol.
   *
   * @param systemFile relative to its home folder; null if it takes no system prompt
   * @param loginFiles relative to the user's home folder
   */
  @Stored("Acp")
  record Acp(
      List<String> command,
      Map<String, String> env,
      String skillsFolder,
      String instructionFile,
      @Nullable String systemFile,
      List<String> loginFiles,
      List<String> inputs,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String folder)
      implements Agent {
    private static final Pattern PATH = Pattern.compile("(?:^|[\\s=\"'])(?:/|[A-Za-z]:\\\\)");
    private static final Pattern SUITE = Pattern.compile("\\{\\{ *suite *}}");

    public Acp(
        List<String> command,
        Map<String, String> env,
        String skillsFolder,
        String instructionFile,
        @Nullable String systemFile,
        List<String> loginFiles,
        List<String> inputs) {
      this(command, env, skillsFolder, instructionFile, systemFile, loginFiles, inputs, null);
    }

    public Acp {
      command = List.copyOf(command);
      env = Collections.unmodifiableMap(new TreeMap<>(env));
      loginFiles = List.copyOf(loginFiles);
      inputs = List.copyOf(inputs);
    }

    @Override
    public String kind() {
      return "acp";
    }

    /** A program or script that is named by its path can change without a new version. */
    @Override
    public boolean isUserApplication() {
      return command.getFirst().matches("(?s).*[/\\\\].*")
          || command.stream().anyMatch(PATH.asPredicate().or(SUITE.asPredicate()))
          || env.values().stream().anyMatch(SUITE.asPredicate());
    }
  }

  /**
   * A model API, or a server that is compatible with one.
   *
   * @param api null to choose by the address
   */
  @Stored("Api")
  record Api(
      String kind,
      @Nullable String baseUrl,
      @Nullable String apiKeyEnv,
      Sampling sampling,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable OpenAiApi api)
      implements Agent {}

  /** OpenAI's two APIs. */
  enum OpenAiApi {
    RESPONSES,
    CHAT_COMPLETIONS
  }

  /** A model's sampling settings. Null leaves one to the provider. */
  @Stored("Sampling")
  record Sampling(
      @Nullable Double temperature,
      @Nullable Double topP,
      @Nullable Integer maxTokens,
      @Nullable String reasoningEffort,
      List<String> stop) {
    public Sampling {
      stop = List.copyOf(stop);
    }
  }

  /**
   * A running application.
   *
   * @param answer a JSON Pointer into the reply, or null for all of it
   * @param errorWhen pointers, and the values, as JSON text, that mean failure
   */
  @Stored("Http")
  record Http(
      Request request,
      Map<String, String> headers,
      @Nullable String answer,
      Map<String, List<String>> errorWhen,
      @Nullable Request health,
      @Nullable Request reset,
      List<String> inputs,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String folder)
      implements Agent {
    public Http(
        Request request,
        Map<String, String> headers,
        @Nullable String answer,
        Map<String, List<String>> errorWhen,
        @Nullable Request health,
        @Nullable Request reset,
        List<String> inputs) {
      this(request, headers, answer, errorWhen, health, reset, inputs, null);
    }

    public Http {
      headers = Collections.unmodifiableMap(new TreeMap<>(headers));
      errorWhen = Collections.unmodifiableMap(new TreeMap<>(errorWhen));
      inputs = List.copyOf(inputs);
    }

    @Override
    public String kind() {
      return "http";
    }
  }

  /** A request's template. Its body is JSON text. */
  @Stored("Request")
  record Request(String method, String url, @Nullable String body) {}

  /**
   * The user's own program.
   *
   * @param pictures whether it looks at the pictures that come with a question
   * @param skillsFolder where in the workspace it looks for skills; null for the usual folder
   * @param emptyHome whether it gets an empty home folder, and only the basic variables
   */
  @Stored("Command")
  record Command(
      List<String> command,
      Output output,
      Map<String, String> env,
      List<String> inputs,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean pictures,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String skillsFolder,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean emptyHome,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean sandbox,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String folder)
      implements Agent {
    public Command(
        List<String> command,
        Output output,
        Map<String, String> env,
        List<String> inputs,
        boolean pictures,
        @Nullable String skillsFolder,
        boolean emptyHome,
        boolean sandbox) {
      this(command, output, env, inputs, pictures, skillsFolder, emptyHome, sandbox, null);
    }

    public Command {
      command = List.copyOf(command);
      env = Collections.unmodifiableMap(new TreeMap<>(env));
      inputs = List.copyOf(inputs);
    }

    @Override
    public String kind() {
      return "command";
    }
  }

  /** The home folder that a program gets. */
  enum Home {
    OWN,
    EMPTY
  }

  /** What a program prints. */
  enum Output {
    TEXT,
    EVENTS
  }

  /**
   * The agent of imported attempts, or a person or program that judges through an exported file.
   * Assay never calls it.
   */
  @Stored("Outside")
  record Outside() implements Agent {
    @Override
    public String kind() {
      return "outside";
    }
  }

  /** A simulation that follows rules. */
  @Stored("Scripted")
  record Scripted(Script script) implements Agent {
    @Override
    public String kind() {
      return "scripted";
    }
  }
}
