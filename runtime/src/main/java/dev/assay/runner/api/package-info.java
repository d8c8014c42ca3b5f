/** A model API as an agent, with a small tool loop of Assay's own. */
@NullMarked
package dev.assay.runner.api;

import org.jspecify.annotations.NullMarked;
