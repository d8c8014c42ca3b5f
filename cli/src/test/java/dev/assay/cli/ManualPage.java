package dev.assay.cli;

import dev.assay.testing.Outside;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** A Markdown file of this repository, by its path from the root. */
record ManualPage(String path) {
  /** The README, the changelog, the docs and the examples' Markdown. */
  static List<ManualPage> all() {
    return filesUnder("README.md", "CHANGELOG.md", "docs", "examples").stream()
        .filter(path -> path.endsWith(".md"))
        .map(ManualPage::new)
        .toList();
  }

  /** The paths of the files at or below these, without installed packages and runs. */
  static List<String> filesUnder(String... roots) {
    var paths = new ArrayList<String>();
    for (String root : roots) {
      try (Stream<Path> walk = Files.walk(Outside.HOME.resolve(root))) {
        walk.filter(Files::isRegularFile)
            .map(file -> Outside.HOME.relativize(file).toString())
            .filter(path -> !path.contains("node_modules/") && !path.contains(".assay/"))
            .sorted()
            .forEach(paths::add);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return paths;
  }

  Path file() {
    return Outside.HOME.resolve(path);
  }

  List<FencedCodeBlock> blocks() {
    return nodes(FencedCodeBlock.class).toList();
  }

  List<String> inlineCode() {
    return nodes(Code.class).map(Code::getLiteral).toList();
  }

  List<String> links() {
    return Stream.concat(
            nodes(Link.class).map(Link::getDestination),
            nodes(Image.class).map(Image::getDestination))
        .toList();
  }

  /** The anchors that GitHub gives the headings. */
  List<String> anchors() {
    var earlier = new HashMap<String, Integer>();
    var anchors = new ArrayList<String>();
    for (Heading heading : nodes(Heading.class).toList()) {
      String anchor =
          text(heading)
              .toLowerCase(Locale.ROOT)
              .replaceAll("[^\\p{L}\\p{N} _-]", "")
              .replace(' ', '-');
      int repeats = earlier.merge(anchor, 1, Integer::sum) - 1;
      anchors.add(repeats == 0 ? anchor : anchor + "-" + repeats);
    }
    return anchors;
  }

  private <T> Stream<T> nodes(Class<T> type) {
    return descendants(Parser.builder().build().parse(Project.read(file())))
        .filter(type::isInstance)
        .map(type::cast);
  }

  private static String text(Node node) {
    return descendants(node)
        .map(
            part ->
                switch (part) {
                  case Text text -> text.getLiteral();
                  case Code code -> code.getLiteral();
                  default -> "";
                })
        .collect(Collectors.joining());
  }

  private static Stream<Node> descendants(Node node) {
    return Stream.iterate(node.getFirstChild(), Objects::nonNull, Node::getNext)
        .flatMap(child -> Stream.concat(Stream.of(child), descendants(child)));
  }

  @Override
  public String toString() {
    return path;
  }
}
