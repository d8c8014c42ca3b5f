package dev.assay.authoring;

import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * The list of cases in the text of a suite, to which a file can be added with all else unchanged.
 */
record SuiteCases(String text, Node cases) {
  /** Empty if the text has no {@code cases} that can be added to. */
  static Optional<SuiteCases> in(String text) {
    try {
      LoadSettings settings = LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).build();
      // The parser does not count a byte order mark, and takes no tab between the parts of JSON.
      return new Compose(settings)
              .composeString(text.replaceFirst("^\uFEFF", "").replace('\t', ' '))
              .filter(MappingNode.class::isInstance)
              .stream()
              .flatMap(root -> ((MappingNode) root).getValue().stream())
              .filter(
                  field ->
                      field.getKeyNode() instanceof ScalarNode key
                          && key.getValue().equals("cases"))
              .map(NodeTuple::getValueNode)
              .filter(cases -> cases.getAnchor().isEmpty())
              .filter(
                  cases ->
                      cases instanceof SequenceNode
                          || (cases instanceof ScalarNode one && !one.getValue().isBlank()))
              .findFirst()
              .map(cases -> new SuiteCases(text, cases));
    } catch (YamlEngineException e) {
      return Optional.empty();
    }
  }

  /** The files and patterns that it lists. */
  List<String> files() {
    return (cases instanceof SequenceNode list ? list.getValue() : List.of(cases))
        .stream()
            .filter(ScalarNode.class::isInstance)
            .map(item -> ((ScalarNode) item).getValue())
            .toList();
  }

  /** The text with these first in the list. */
  String adding(List<String> files) {
    Mark mark = cases.getStartMark().orElseThrow();
    int start = offset(mark);
    List<String> items = files.stream().map(Yaml::text).toList();
    if (!(cases instanceof SequenceNode list)) {
      int end = offset(cases.getEndMark().orElseThrow());
      return text.substring(0, start)
          + "["
          + String.join(", ", items)
          + ", "
          + Yaml.text(files().getFirst())
          + "]"
          + text.substring(end);
    }
    if (list.getFlowStyle() == FlowStyle.FLOW) {
      return text.substring(0, start + 1)
          + String.join(", ", items)
          + (list.getValue().isEmpty() ? "" : ", ")
          + text.substring(start + 1);
    }
    // The new lines go above any comments, which belong to the first case.
    int line = text.lastIndexOf('\n', start) + 1;
    int dash = text.substring(line).indexOf('-');
    for (int above = lineBefore(line);
        text.substring(above, line).matches("\\h*#.*\\R");
        above = lineBefore(line)) {
      line = above;
    }
    String ending = text.contains("\r\n") ? "\r\n" : "\n";
    var added = new StringBuilder();
    items.forEach(item -> added.append(" ".repeat(dash)).append("- ").append(item).append(ending));
    return text.substring(0, line) + added + text.substring(line);
  }

  private int lineBefore(int line) {
    return text.lastIndexOf('\n', line - 2) + 1;
  }

  private int offset(Mark mark) {
    return text.offsetByCodePoints(text.startsWith("\uFEFF") ? 1 : 0, mark.getIndex());
  }
}
