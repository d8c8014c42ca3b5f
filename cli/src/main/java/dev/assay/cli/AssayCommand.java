package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST;

import dev.assay.api.Assay;
import dev.assay.api.Failures;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Suggestions;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code assay} command: parses the arguments, and turns every failure into an exit code. */
@Command(
    name = "assay",
    mixinStandardHelpOptions = true,
    versionProvider = AssayCommand.Version.class,
    scope = CommandLine.ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    description =
        "Tells whether a prompt or a skill makes an agent better, and how sure you can be.")
final class AssayCommand {
  private static final Map<String, Function<Invocation, Callable<Integer>>> COMMANDS = commands();

  private AssayCommand() {}

  private static Map<String, Function<Invocation, Callable<Integer>>> commands() {
    var commands = new LinkedHashMap<String, Function<Invocation, Callable<Integer>>>();
    commands.put("init", InitCommand::new);
    commands.put("lint", LintCommand::new);
    commands.put("plan", PlanCommand::new);
    commands.put("run", RunCommand::new);
    commands.put("show", ShowCommand::new);
    commands.put("demo", DemoCommand::new);
    commands.put("doctor", DoctorCommand::new);
    commands.put("models", ModelsCommand::new);
    commands.put("completion", CompletionCommand::new);
    commands.put("triggers", TriggersCommand::new);
    commands.put("improve", ImproveCommand::new);
    commands.put("ablate", AblateCommand::new);
    commands.put("list", ListCommand::new);
    commands.put("calibrate", CalibrateCommand::new);
    commands.put("replay", ReplayCommand::new);
    commands.put("probe", ProbeCommand::new);
    commands.put("judge", JudgeCommand::new);
    commands.put("serve", ServeCommand::new);
    commands.put("report", ReportCommand::new);
    commands.put("compare", CompareCommand::new);
    commands.put("history", HistoryCommand::new);
    commands.put("audit", AuditCommand::new);
    commands.put("adjudicate", AdjudicateCommand::new);
    commands.put("runs", RunsCommand::new);
    commands.put("resume", ResumeCommand::new);
    commands.put("import", ImportCommand::new);
    commands.put("export", ExportCommand::new);
    commands.put("merge", MergeCommand::new);
    commands.put("worker", WorkerCommand::new);
    return commands;
  }

  /** The help's list of commands, with a heading before the first command of each group. */
  private static String groupedCommands(CommandLine.Help help) {
    var rows = List.of(help.commandList().split("(?m)(?=^  \\S)", -1)).iterator();
    var text = new StringBuilder();
    for (String name : help.subcommands().keySet()) {
      text.append(
          switch (name) {
            case "init" -> "\nStart here:\n";
            case "demo" -> "\nSet up:\n";
            case "triggers" -> "\nImprove a skill:\n";
            case "list" -> "\nWork on cases and grading:\n";
            case "serve" -> "\nRead and review results:\n";
            case "runs" -> "\nManage runs:\n";
            default -> "";
          });
      text.append(rows.next());
    }
    return text.toString();
  }

  static int execute(Invocation invocation, String... arguments) {
    Terminal terminal = invocation.terminal();
    if (List.of(arguments).equals(List.of("--version"))) {
      // Scripts ask for this often, and it needs none of the commands.
      terminal.out().println(new Version().getVersion()[0]);
      return Exit.PASSED;
    }
    int code;
    try {
      code =
          parser(invocation, arguments)
              .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
    } catch (RuntimeException | Error e) {
      // The JVM's own code for a crash is 1, which would read as a failed attempt.
      code = explain(e, invocation, arguments);
    }
    if (terminal.out().checkError() && code != Exit.NO_RESULT) {
      terminal.report(
          List.of(Problem.error(null, "the result could not be written to standard output", null)));
      code = Exit.NO_RESULT;
    }
    return invocation.interrupted().getAsBoolean() ? Exit.INTERRUPTED : code;
  }

  static CommandLine parser(Invocation invocation, String[] arguments) {
    var parser = new CommandLine(new AssayCommand());
    // Reading the options of every command would take longer than most commands do.
    boolean known = arguments.length > 0 && COMMANDS.containsKey(arguments[0]);
    COMMANDS.forEach(
        (name, command) -> {
          if (!known || name.equals(arguments[0])) {
            parser.addSubcommand(name, command.apply(invocation));
          }
        });
    parser
        .getCommandSpec()
        .usageMessage()
        .commandListHeading("")
        .footer("", "Try `assay demo`, or `assay init path/to/skill`. Each command has a --help.");
    parser.getHelpSectionMap().put(SECTION_KEY_COMMAND_LIST, AssayCommand::groupedCommands);
    Converters.register(parser);
    return parser
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setOut(new PrintWriter(invocation.terminal().out(), true, UTF_8))
        .setErr(new PrintWriter(invocation.terminal().errors(), true, UTF_8))
        .setColorScheme(
            CommandLine.Help.defaultColorScheme(
                invocation.terminal().style().colour()
                    ? CommandLine.Help.Ansi.ON
                    : CommandLine.Help.Ansi.OFF))
        .setParameterExceptionHandler(
            (e, _) ->
                explain(
                    new ProblemException(String.valueOf(e.getMessage()), usageHint(e)),
                    invocation,
                    arguments))
        .setExecutionExceptionHandler((e, _, _) -> explain(e, invocation, arguments));
  }

  private static String usageHint(CommandLine.ParameterException e) {
    CommandLine.Model.CommandSpec spec = e.getCommandLine().getCommandSpec();
    Optional<String> near =
        e instanceof CommandLine.UnmatchedArgumentException unmatched
            ? unmatched.getUnmatched().stream()
                .findFirst()
                .flatMap(
                    typed ->
                        Suggestions.nearest(
                            typed,
                            typed.startsWith("-")
                                ? spec.optionsMap().keySet()
                                : spec.subcommands().keySet()))
            : Optional.empty();
    return near.map(name -> "Did you mean \"" + name + "\"?")
        .orElse("See `" + spec.qualifiedName() + " --help`.");
  }

  private static int explain(Throwable failure, Invocation invocation, String[] arguments) {
    invocation.terminal().report(Failures.explain(failure));
    if (!(failure instanceof ProblemException) && Arrays.asList(arguments).contains("--verbose")) {
      failure.printStackTrace(invocation.terminal().errors());
    }
    return Exit.NO_RESULT;
  }

  /** The version of this build. */
  static final class Version implements CommandLine.IVersionProvider {

    @Override
    public String[] getVersion() {
      return new String[] {"assay " + Assay.version()};
    }
  }
}
