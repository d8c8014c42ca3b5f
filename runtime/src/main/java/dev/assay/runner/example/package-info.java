/** Known results, acted out so that they are graded exactly as an agent's are. */
@NullMarked
package dev.assay.runner.example;

import org.jspecify.annotations.NullMarked;
