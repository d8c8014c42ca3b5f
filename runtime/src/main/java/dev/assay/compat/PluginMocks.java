package dev.assay.compat;

import static java.util.stream.Collectors.joining;

import dev.assay.load.Documents;
import dev.assay.load.Node;
import dev.assay.load.Value;
import dev.assay.value.FileTree;
import dev.assay.value.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Translates the fixed MCP mocks of {@code claude plugin eval} into simulated tools. */
final class PluginMocks {
  private static final Pattern FILE = Pattern.compile("\\{\\{file:([^{}]+)}}");
  private static final Set<String> TYPES =
      Set.of("string", "number", "integer", "boolean", "array", "object");

  private PluginMocks() {}

  /** Takes the folders of mocks, the case's own first. */
  static void add(List<Path> folders, Documents documents, Translation out) {
    var files = new TreeMap<String, Path>();
    folders.forEach(
        folder ->
            PluginCases.markdown(folder).stream()
                .filter(name -> name.matches("[^./][^/]*/[^/]+"))
                .forEach(name -> files.putIfAbsent(name, folder.resolve(name))));
    files.values().forEach(file -> documents.page(file).ifPresent(page -> mock(file, page, out)));
  }

  private static void mock(Path file, Documents.Page page, Translation out) {
    Value at = page.settings();
    String name = String.valueOf(file.getFileName()).replaceFirst("\\.md$", "");
    if (name.equals("_server") || at.get("type").text().filter("agent"::equals).isPresent()) {
      out.obstacle(
          at,
          "this mock is played by a model, and Assay reads only fixed ones",
          "Give it a fixed body, or select other cases.");
      return;
    }
    String body =
        FILE.matcher(page.body())
            .replaceAll(named -> Matcher.quoteReplacement(included(at, named.group(1).strip())));
    Value listed =
        Optional.of(file.resolveSibling("_tools.json"))
            .filter(Files::exists)
            .flatMap(at.documents()::open)
            .stream()
            .flatMap(
                reply ->
                    (reply.isList() ? reply : reply.get("result").orElse(reply).get("tools"))
                        .items().stream())
            .filter(tool -> tool.get("name").text().filter(name::equals).isPresent())
            .findFirst()
            .orElse(at.get(""));
    boolean fails = at.get("error").present() && !at.get("error").text().orElse("").equals("false");
    out.add(
        "tools",
        Translation.mapping(
            at,
            "name",
            name,
            "description",
            listed.get("description"),
            "schema",
            listed.get("inputSchema"),
            "replies",
            List.of(
                Translation.mapping(
                    at,
                    fails ? "fault" : "reply",
                    fails && body.isBlank() ? at.get("error") : body))));
    Value expect = at.get("expect");
    expect.keys().keySet().forEach(path -> expectation(name, path, expect.get(path), out));
  }

  private static String included(Value at, String path) {
    Path found =
        Stream.of(at.folder(), at.folder().resolve("..").normalize())
            .map(folder -> folder.resolve(path))
            .filter(Files::exists)
            .findFirst()
            .orElse(at.folder().resolve(path));
    if (!FileTree.staysInside(path)) {
      at.error(
          "a mock may include only files in its own folder, and not " + Words.quote(path), null);
      return "";
    }
    return at.documents().text(found).orElse("");
  }

  /** A call that breaks it scores 0, so it is a required check on every call. */
  private static void expectation(String tool, String path, Value wanted, Translation out) {
    String text = wanted.node() instanceof Node.Scalar scalar ? scalar.text() : "";
    if (TYPES.contains(text) || wanted.isMapping()) {
      out.check(
          wanted,
          tool + "." + path,
          "unsupported",
          "the argument " + path + " of " + tool + " is " + wanted.node().toJson(),
          "weight",
          0);
      return;
    }
    Node node =
        wanted.isList()
            ? Translation.mapping(
                wanted,
                "matches",
                wanted.texts().stream().map(Pattern::quote).collect(joining("|", "^(?:", ")$")))
            : text.matches("/.+/")
                ? Translation.mapping(wanted, "matches", text.substring(1, text.length() - 1))
                : wanted.node();
    for (String key : List.of(path.split("\\.", -1)).reversed()) {
      node = Translation.mapping(wanted, key, node);
    }
    out.check(
        wanted,
        tool + "." + path,
        "tool-used",
        Translation.mapping(wanted, "name", tool, "arguments", node, "min", 0, "calls", "every"),
        "required",
        true,
        "weight",
        0);
  }
}
