package dev.assay.authoring;

import dev.assay.load.GuidanceReader;
import dev.assay.value.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A part of a text that can be taken out whole, from {@code start} up to {@code end}. */
public record Section(String title, int start, int end) {
  private static final Pattern LINE = Pattern.compile("(?m)^.*(?:\\R|\\z)");
  private static final Pattern HEADING = Pattern.compile("(?s)(#{1,6})[ \\t]+(\\S.*)");

  private record Start(int at, int level, String title) {}

  /**
   * The sections under the highest level of heading that occurs twice or, failing that, the
   * paragraphs. Front matter stays.
   */
  public static List<Section> of(String text) {
    Matcher front = GuidanceReader.FRONT_MATTER.matcher(text);
    var headings = new ArrayList<Start>();
    var paragraphs = new ArrayList<Start>();
    boolean inCode = false;
    boolean afterBlank = true;
    for (MatchResult line :
        LINE.matcher(text)
            .region(front.find() ? front.end() : 0, text.length())
            .results()
            .toList()) {
      Matcher heading = HEADING.matcher(line.group());
      if (!inCode && heading.matches()) {
        headings.add(new Start(line.start(), heading.group(1).length(), heading.group(2)));
      } else if (!inCode && afterBlank && !line.group().isBlank()) {
        paragraphs.add(new Start(line.start(), 7, line.group()));
      }
      afterBlank = line.group().isBlank() || heading.matches();
      inCode ^= line.group().matches("(?s)\\s*(```|~~~).*");
    }
    int level =
        IntStream.rangeClosed(1, 6)
            .filter(
                depth -> headings.stream().filter(heading -> heading.level == depth).count() > 1)
            .findFirst()
            .orElse(7);
    List<Start> bounds =
        Stream.concat(headings.stream(), paragraphs.stream())
            .filter(start -> start.level <= level)
            .sorted(Comparator.comparingInt(Start::at))
            .toList();
    return IntStream.range(0, bounds.size())
        .filter(i -> bounds.get(i).level == level)
        .mapToObj(
            i ->
                new Section(
                    Words.excerpt(bounds.get(i).title, 40),
                    bounds.get(i).at,
                    i + 1 < bounds.size() ? bounds.get(i + 1).at : text.length()))
        .toList();
  }

  public static String without(String text, List<Section> sections) {
    var rest = new StringBuilder(text);
    sections.stream()
        .sorted(Comparator.comparingInt(Section::start).reversed())
        .forEach(section -> rest.delete(section.start, section.end));
    return rest.toString();
  }

  /**
   * The section's size in tokens, at about four characters each, since every model counts
   * differently.
   */
  public int tokens() {
    return Math.ceilDiv(end - start, 4);
  }
}
