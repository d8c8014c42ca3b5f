package dev.assay.compat;

import dev.assay.load.CaseFormat;
import dev.assay.load.Discovery;
import dev.assay.load.Documents;
import dev.assay.load.Value;
import dev.assay.suite.Access;
import dev.assay.suite.Fixture;
import dev.assay.value.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the case folders of {@code claude plugin eval}. */
public final class PluginCases implements CaseFormat {
  private static final Set<String> UNDERSTOOD =
      Set.of(
          "schema_version",
          "name",
          "description",
          "expected_outcome",
          "tags",
          "plugins",
          "execution",
          "graders",
          "context",
          "prompt",
          "max_turns",
          "timeout_seconds",
          "allowed_tools",
          "append_system_prompt",
          "env");

  @Override
  public Optional<List<Draft>> read(Value root, Value keys) {
    if (!Files.isDirectory(root.file())) {
      return Optional.empty();
    }
    return Optional.of(
        Discovery.caseFolders(root.file()).stream()
            .flatMap(folder -> draft(root, folder).stream())
            .toList());
  }

  private static Optional<Draft> draft(Value root, Path folder) {
    Documents documents = root.documents();
    Optional<Documents.Page> prompt =
        Optional.of(folder.resolve("prompt.md")).filter(Files::exists).flatMap(documents::page);
    Optional<Value> yaml =
        Optional.of(folder.resolve("case.yaml")).filter(Files::exists).flatMap(documents::open);
    List<Value> sources =
        Stream.of(
                prompt.map(Documents.Page::settings),
                yaml,
                yaml.map(found -> found.get("execution")))
            .flatMap(Optional::stream)
            .toList();
    if (sources.isEmpty()) {
      return Optional.empty();
    }
    Value at = sources.getFirst();
    Function<String, Value> get =
        key ->
            sources.stream()
                .map(source -> source.get(key))
                .filter(Value::present)
                .findFirst()
                .orElse(at.get(key));
    sources.forEach(
        source ->
            source.keys().keySet().stream()
                .filter(key -> !UNDERSTOOD.contains(key))
                .forEach(
                    key ->
                        source
                            .get(key)
                            .warn(
                                "the key " + Words.quote(key) + " plays no part",
                                key.matches("runs|model")
                                    ? "Pass --repeats or --model, which hold for every case."
                                    : null)));
    var out = new Translation(at);
    out.set(
        "id",
        at,
        get.apply("name")
            .text()
            .orElse(
                root.file().equals(folder)
                    ? String.valueOf(folder.getFileName())
                    : root.file().relativize(folder).toString().replace('\\', '/')));
    Stream.of("description", "tags", "env").forEach(key -> out.set(key, at, get.apply(key)));
    out.set("max-turns", at, get.apply("max_turns").present() ? get.apply("max_turns") : 10);
    out.set(
        "timeout", at, get.apply("timeout_seconds").present() ? get.apply("timeout_seconds") : 300);
    String task =
        prompt
            .map(Documents.Page::body)
            .filter(body -> !body.isBlank())
            .or(get.apply("prompt")::text)
            .orElse("");
    Value system = get.apply("append_system_prompt");
    system
        .text()
        .ifPresent(
            _ ->
                system.warn(
                    "append_system_prompt is put before the task, in every condition", null));
    out.set("task", at, system.text().map(text -> text.stripTrailing() + "\n\n").orElse("") + task);
    context(get.apply("context"), folder, out);
    var graders = new PluginGraders(out);
    get.apply("graders")
        .items()
        .forEach(grader -> graders.add(grader.get("name").text().orElse(null), grader, ""));
    for (String name : markdown(folder.resolve("graders"))) {
      documents
          .page(folder.resolve("graders").resolve(name))
          .ifPresent(
              page -> graders.add(name.replaceFirst("\\.md$", ""), page.settings(), page.body()));
    }
    PluginMocks.add(
        Stream.iterate(folder, Objects::nonNull, Path::getParent)
            .takeWhile(above -> above.startsWith(root.file()) || above.endsWith("evals"))
            .map(above -> above.resolve("mocks"))
            .toList(),
        documents,
        out);
    List<String> tools =
        get.apply("allowed_tools").texts().stream()
            .flatMap(tool -> Arrays.stream(tool.split(",\\s*", -1)))
            .toList();
    tools.stream()
        .filter(tool -> tool.matches("Web(Fetch|Search)|Task|Agent"))
        .forEach(tool -> out.add("allow-tools", Translation.node(at, tool)));
    return Optional.of(
        out.draft(
            Stream.concat(
                    Stream.of(graders.readsFiles() ? Access.WRITE : Access.READ),
                    tools.stream().filter(tool -> !tool.startsWith("mcp__")).map(Access::neededFor))
                .max(Comparator.naturalOrder())
                .orElseThrow(),
            Origin.FOREIGN));
  }

  private static void context(Value context, Path folder, Translation out) {
    for (Value added : context.get("add_dirs").items()) {
      added
          .workspacePath()
          .ifPresent(
              path ->
                  out.file(
                      new Fixture.Source(
                          folder.resolve(path).toString(), path, added.position(), null)));
    }
    if (context.get("scaffold_script").present()) {
      out.obstacle(
          context.get("scaffold_script"),
          "a scaffold script would run unconfined, so Assay does not start it",
          "Select other cases, or write this one in a suite file with the script under `setup`.");
    }
    if (context.get("history_file").present()) {
      out.obstacle(
          context.get("history_file"),
          "Assay cannot continue a saved conversation",
          "Select other cases, or write this one in a suite file with `turns`.");
    }
  }

  static List<String> markdown(Path folder) {
    return Files.isDirectory(folder)
        ? InputFiles.under(folder).stream().filter(name -> name.endsWith(".md")).toList()
        : List.of();
  }
}
