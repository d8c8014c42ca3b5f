package dev.assay.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.files.FileLocks;
import dev.assay.format.Records;
import dev.assay.value.AttemptId;
import dev.assay.value.Stored;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which of a run's attempts each reviewer has been shown with their conditions or verdicts. */
public record SeenAttempts(Path file) {
  /** One line, with the attempts that were new to the reviewer. */
  @Stored("Seen")
  record Seen(String by, List<AttemptId> attempts) {}

  public Set<AttemptId> by(String reviewer) throws IOException {
    return Files.exists(file)
        ? FileLocks.exclusively(file, channel -> read(channel, reviewer))
        : Set.of();
  }

  /** It is on the disk when this returns, so that nothing is shown without being recorded. */
  public void add(String reviewer, Collection<AttemptId> attempts) throws IOException {
    FileLocks.exclusively(
        file,
        channel -> {
          Set<AttemptId> known = read(channel, reviewer);
          List<AttemptId> more = attempts.stream().filter(id -> !known.contains(id)).toList();
          if (!more.isEmpty()) {
            // A kill may have left half a line.
            Channels.newOutputStream(channel)
                .write(("\n" + Records.line(new Seen(reviewer, more))).getBytes(UTF_8));
            channel.force(false);
          }
          return more;
        });
  }

  private Set<AttemptId> read(FileChannel channel, String reviewer) throws IOException {
    var seen = new HashSet<AttemptId>();
    for (String line :
        new String(Channels.newInputStream(channel).readAllBytes(), UTF_8).lines().toList()) {
      try {
        Seen one = Records.read(line.getBytes(UTF_8), Seen.class, file);
        if (one.by.equals(reviewer)) {
          seen.addAll(one.attempts);
        }
      } catch (IOException e) {
        // The line was never finished, so what it names was never shown.
      }
    }
    return seen;
  }
}
