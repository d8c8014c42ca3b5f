package dev.assay.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Dummy secrets from a seed, and a search for them that shares no code with the masking. */
final class PlantedSecrets {
  private static final String ALPHANUMERIC =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

  private final Random random;
  private final Map<String, String> placeByValue = new LinkedHashMap<>();

  PlantedSecrets(long seed) {
    random = new Random(seed);
  }

  /** A new secret, with these signs mixed in. */
  String plant(String place, String start, String signs) {
    var value = new StringBuilder(start).append(letters(12)).append(random.nextInt(10));
    signs.chars().forEach(sign -> value.append((char) sign).append(letters(random.nextInt(4))));
    value.append(letters(24));
    placeByValue.put(value.toString(), place);
    return value.toString();
  }

  private String letters(int count) {
    return random
        .ints(count, 0, ALPHANUMERIC.length())
        .mapToObj(i -> ALPHANUMERIC.substring(i, i + 1))
        .collect(joining());
  }

  /** A value as it is, in base64, URL-encoded and JSON-escaped, a line each. */
  String inEachForm(String value) {
    return Stream.of(
            value,
            Base64.getEncoder()
                .encodeToString((letters(random.nextInt(9)) + value).getBytes(UTF_8)),
            URLEncoder.encode(value, UTF_8),
            TextNode.valueOf(value).toString())
        .map(form -> letters(random.nextInt(5)) + " " + form + "\n")
        .collect(joining());
  }

  /** The places of the secrets of which a text gives away the start or the end, in any form. */
  List<String> foundIn(String text) {
    String decoded =
        Pattern.compile("[A-Za-z0-9+/]{20,}")
            .matcher(text)
            .results()
            .flatMap(run -> IntStream.range(0, 4).mapToObj(skip -> run.group().substring(skip)))
            .map(
                run ->
                    new String(
                        Base64.getDecoder()
                            .decode(
                                run.substring(0, run.length() - (run.length() % 4 == 1 ? 1 : 0))),
                        ISO_8859_1))
            .collect(joining("\n"));
    String all = text + decoded;
    return placeByValue.entrySet().stream()
        .filter(
            secret ->
                Pattern.compile("[A-Za-z0-9]{12}")
                    .matcher(secret.getKey())
                    .results()
                    .anyMatch(part -> all.contains(part.group())))
        .map(Map.Entry::getValue)
        .toList();
  }

  /** The first few finds in the names and the content of all in a folder, archives included. */
  List<String> foundUnder(Path folder) throws IOException {
    var found = new ArrayList<String>();
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.toList()) {
        var text =
            new StringBuilder(path + "\n" + (Files.isRegularFile(path) ? Project.read(path) : ""));
        if (path.toString().endsWith(".zip")) {
          try (var zip = new java.util.zip.ZipInputStream(Files.newInputStream(path))) {
            while (zip.getNextEntry() != null) {
              text.append(new String(zip.readAllBytes(), UTF_8));
            }
          }
        }
        foundIn(text.toString()).forEach(place -> found.add(place + " in " + path));
      }
    }
    return found.stream().sorted().limit(20).toList();
  }
}
