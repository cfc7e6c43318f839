package dev.duroc.postgres;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Random sequences of DDL, DML, savepoints and rollbacks over a parent and a child table.
 *
 * <p>No statement's outcome depends on the order in which rows are visited, which SQL leaves open.
 */
final class RandomChanges {
  /** {@code #} is a small number, and {@code {a|b}} is a choice. */
  private static final Pattern HOLE = Pattern.compile("#|\\{([^{}]*)}");

  private static final ImmutableList<String> START =
      ImmutableList.of(
          "CREATE TABLE p (id INT PRIMARY KEY, n INT{| NOT NULL| CHECK (n < 5)| DEFAULT 3})",
          "CREATE TABLE c (id INT{ PRIMARY KEY| UNIQUE}, p INT REFERENCES p{| ON DELETE CASCADE| ON DELETE SET NULL| ON DELETE RESTRICT}{| ON UPDATE CASCADE| ON UPDATE SET NULL}{|| DEFERRABLE| DEFERRABLE INITIALLY DEFERRED}, n INT)",
          "INSERT INTO p VALUES (1, 1), (2, 2), (3, 2)",
          "INSERT INTO c VALUES (1, 1, #), (2, {1|2|3}, #)");

  private static final ImmutableList<String> STEPS =
      ImmutableList.of(
          "INSERT INTO p (id, n) VALUES (#, {#|NULL|DEFAULT}){|| RETURNING *| ON CONFLICT DO NOTHING}",
          "INSERT INTO c (id, p, n) VALUES (#, {#|NULL}, #){|| RETURNING id, n + 1}",
          "INSERT INTO p (id, n) VALUES (#, #) ON CONFLICT (id) DO UPDATE SET n = p.n + excluded.n{| WHERE p.n < #}",
          "INSERT INTO c (id, p, n) SELECT id + 10, id, 1 FROM p WHERE id = #",
          "UPDATE p SET {n = n + 1|n = NULL|id = #|id = id + 10} WHERE id = #{| RETURNING *}",
          "UPDATE c SET {p = #|p = NULL|n = n * 2|id = #} WHERE id = #",
          "UPDATE c SET n = p.n FROM p WHERE p.id = c.p AND c.id = #",
          "DELETE FROM {p|c} WHERE {id|n} {=|<|>} #{| RETURNING id}",
          "DELETE FROM c USING p WHERE p.id = c.p AND p.n = #",
          "MERGE INTO p USING (VALUES (#, #)) AS s (id, n) ON p.id = s.id WHEN MATCHED THEN {DELETE|UPDATE SET n = s.n} WHEN NOT MATCHED THEN INSERT (id, n) VALUES (s.id, s.n)",
          "SELECT * FROM {p|c|v|copy}",
          "BEGIN",
          "BEGIN",
          "{COMMIT|ROLLBACK}",
          "SAVEPOINT {a|b}",
          "{ROLLBACK TO|ROLLBACK TO|RELEASE} SAVEPOINT {a|b}",
          "SET CONSTRAINTS ALL {DEFERRED|IMMEDIATE}",
          "ALTER TABLE p {ADD COLUMN x INT DEFAULT #|ADD COLUMN x TEXT|DROP COLUMN x|RENAME COLUMN x TO y|ALTER COLUMN n TYPE BIGINT}",
          "ALTER TABLE p {ALTER COLUMN n SET NOT NULL|ALTER COLUMN n DROP NOT NULL|ALTER COLUMN n SET DEFAULT #|ADD CONSTRAINT small CHECK (n < #)|DROP CONSTRAINT small}",
          "{CREATE UNIQUE INDEX one_n ON c (n)|ALTER TABLE c DROP CONSTRAINT c_p_fkey|TRUNCATE c|TRUNCATE p|TRUNCATE p CASCADE}",
          "{CREATE VIEW v AS SELECT id, p FROM c|DROP VIEW v|CREATE TABLE copy AS SELECT id, n FROM p|DROP TABLE copy|ALTER TABLE copy RENAME TO other|DROP TABLE c|DROP TABLE p|DROP TABLE c CASCADE}");

  private static final ImmutableList<String> END =
      ImmutableList.of("{COMMIT|ROLLBACK}", "SELECT * FROM p", "SELECT * FROM c");
  private static final int LENGTH = 12;

  private RandomChanges() {}

  static List<String> sequence(long seed) {
    Random random = new Random(seed * 1_000_003);
    return Streams.concat(
            START.stream(), random.ints(LENGTH, 0, STEPS.size()).mapToObj(STEPS::get), END.stream())
        .map(form -> fill(form, random))
        .toList();
  }

  private static String fill(String form, Random random) {
    Matcher hole = HOLE.matcher(form);
    return hole.replaceAll(
        found -> {
          if (found.group(1) == null) {
            return Integer.toString(1 + random.nextInt(5));
          }
          List<String> choices = Splitter.on('|').splitToList(found.group(1));
          return fill(choices.get(random.nextInt(choices.size())), random);
        });
  }
}
