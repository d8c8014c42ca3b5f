/** Simulated tools and stand-in programs. They run inside Assay, out of the agent's sight. */
@NullMarked
package dev.assay.simulator;

import org.jspecify.annotations.NullMarked;
