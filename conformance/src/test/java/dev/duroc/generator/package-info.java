/**
 * Makes random, well-typed Pig scripts and their data, for comparing Duroc with Apache Pig. Start
 * at {@link dev.duroc.generator.RandomScript}.
 *
 * <p>No result depends on chance or on Pig's plan, and no script meets a difference that
 * docs/pig-latin.md lists. Depends on nothing in Duroc.
 *
 * <p>{@link dev.duroc.generator.RandomStatements} makes SQL, for comparing Duroc with PostgreSQL.
 */
package dev.duroc.generator;
