package dev.assay.attempt;

import dev.assay.value.Stored;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One execution of an agent, for an attempt or for a judgment.
 *
 * @param duration null if Assay did not see the end
 * @param masked the names of the variables whose values were masked in its files
 */
@Stored("Call")
public record Call(
    Instant started,
    @Nullable Duration duration,
    Outcome outcome,
    ProcessStatus process,
    Transport transport,
    Usage usage,
    Transcript.Identity identity,
    List<String> masked) {
  public Call {
    masked = List.copyOf(masked);
  }

  /** A call that began and left no other record, as when Assay was killed. */
  public static Call withoutRecord(Instant started, Fault fault, String detail) {
    return new Call(
        started,
        null,
        new Outcome.Errored(fault, detail),
        ProcessStatus.of(ProcessStatus.End.UNKNOWN),
        Transport.UNKNOWN,
        Usage.UNKNOWN,
        Transcript.Identity.UNKNOWN,
        List.of());
  }

  public Call withOutcome(Outcome other) {
    return new Call(started, duration, other, process, transport, usage, identity, masked);
  }

  public Call withUsage(Usage other) {
    return new Call(started, duration, outcome, process, transport, other, identity, masked);
  }

  public Call withoutMasks() {
    return new Call(started, duration, outcome, process, transport, usage, identity, List.of());
  }

  public Call alsoMasking(Collection<String> names) {
    return new Call(
        started,
        duration,
        outcome,
        process,
        transport,
        usage,
        identity,
        Stream.concat(masked.stream(), names.stream()).distinct().sorted().toList());
  }
}
