package dev.assay.plan;

import dev.assay.suite.AgentAndModel;
import dev.assay.suite.Task;
import dev.assay.value.Digest;
import dev.assay.value.Fingerprint;
import dev.assay.value.Stored;
import org.jspecify.annotations.Nullable;

/**
 * Everything that decides what an attempt is given. It holds no criteria, so it cannot leak them.
 *
 * @param fixture the stored tree of starting files; null if the case has none
 * @param skillTool whether the agent has a tool for loading skills, as it must in all conditions or
 *     none
 * @param application the digest of the files that the user's own agent declares as its inputs
 * @param site a salted digest of the provider addresses and default model that the agent takes from
 *     the machine; null if there are none
 */
@Stored("Input")
public record Input(
    Task task,
    @Nullable Digest fixture,
    Treatment treatment,
    AgentAndModel performer,
    boolean skillTool,
    @Nullable Digest application,
    @Nullable Digest site) {
  /** The digest by which earlier attempts are found for reuse. */
  public Digest digest() {
    return Fingerprint.of("input", this);
  }
}
