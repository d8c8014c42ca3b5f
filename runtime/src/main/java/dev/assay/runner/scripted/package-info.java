/** A simulated agent, which follows rules with seeded noise. */
@NullMarked
package dev.assay.runner.scripted;

import org.jspecify.annotations.NullMarked;
