/**
 * What a plan needs from each operator: which fields, how many rows, and whether their order
 * matters. {@link RequiredProperties} is passed down the plan, in place of Calcite's field trimmer.
 */
@NullMarked
package dev.duroc.stage.required;

import org.jspecify.annotations.NullMarked;
