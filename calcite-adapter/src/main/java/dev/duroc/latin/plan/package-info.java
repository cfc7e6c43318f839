/**
 * The bound Pig plan, in which names are resolved and every cast is explicit. A {@link
 * BoundRelation} keeps the alias, schema and source position, which Calcite's algebra cannot hold.
 */
@NullMarked
package dev.duroc.latin.plan;

import org.jspecify.annotations.NullMarked;
