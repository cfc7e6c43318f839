package dev.duroc.generator;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** The operators that bring rows together: groups, joins, unions and scalars. */
record MultiInputOperators(ScriptBuilder script, RandomChoices random) {
  /** The common ones stand here more than once. */
  List<UnaryOperator<Relation>> all() {
    return List.of(
        this::group,
        this::group,
        this::group,
        this::cogroup,
        this::join,
        this::join,
        this::cross,
        this::union,
        this::unionOnSchema,
        this::cube,
        this::scalar);
  }

  private Relation group(Relation input) {
    Relation grouped =
        random.percent(15)
            ? new Relation(
                script.define("GROUP %s ALL", input.alias()),
                List.of(new Field("group", Kind.CHARARRAY), bag(input)))
            : grouped(List.of(input));
    Relation kept = random.percent(15) ? script.filter(grouped) : grouped;
    return random.percent(85) ? script.foreach(kept) : kept;
  }

  private Relation cogroup(Relation input) {
    Relation grouped = grouped(List.of(input, partner(input)));
    return random.percent(80) ? script.foreach(grouped) : grouped;
  }

  private Relation grouped(List<Relation> inputs) {
    List<Kind> kinds = keyKinds(inputs);
    String clauses =
        inputs.stream()
            .map(in -> by(in, kinds) + (inputs.size() > 1 && random.percent(20) ? " INNER" : ""))
            .collect(joining(", "));
    Field key =
        kinds.size() == 1
            ? new Field("group", kinds.get(0))
            : new Field("group", Kind.TUPLE, kinds.stream().map(k -> new Field("", k)).toList());
    return new Relation(
        script.define("%s %s", inputs.size() > 1 ? "COGROUP" : "GROUP", clauses),
        Field.concat(List.of(key), inputs.stream().map(this::bag).toList()));
  }

  private Field bag(Relation input) {
    script.requireEven(input);
    List<Field> parts = input.fields().stream().map(f -> input.hasSchema() ? f : f.as("")).toList();
    return new Field(input.alias(), Kind.BAG, parts);
  }

  private Relation join(Relation left) {
    Relation right = partner(left);
    random.require(left.hasSchema() == right.hasSchema());
    script.requireEven(left);
    List<Kind> kinds = keyKinds(List.of(left, right));
    List<Kind> wider =
        kinds.stream()
            .map(k -> Kind.NUMBERS.contains(k) && random.percent(30) ? otherNumber() : k)
            .toList();
    String side =
        !left.hasSchema()
            ? ""
            : random.either("", "", "", " LEFT OUTER", " LEFT", " RIGHT OUTER", " FULL OUTER");
    boolean replicated = (side.isEmpty() || side.contains("LEFT")) && random.percent(20);
    String alias =
        script.define(
            "JOIN %s%s, %s%s",
            by(left, kinds), side, by(right, wider), replicated ? " USING 'replicated'" : "");
    return new Relation(
        alias, Field.concat(left.fields(), right.fields()), left.hasSchema(), false);
  }

  private Kind otherNumber() {
    return random.percent(30) ? Kind.DIGITS : random.pick(Kind.NUMBERS);
  }

  private Relation cross(Relation left) {
    random.require(!script.mentions("CROSS"));
    Relation right = partner(left);
    random.require(left.hasSchema() && right.hasSchema());
    return new Relation(
        script.define("CROSS %s, %s", left.alias(), right.alias()),
        Field.concat(left.fields(), right.fields()));
  }

  /** A second input: another file, or some of the first input's rows. */
  private Relation partner(Relation input) {
    Relation other =
        random.percent(20)
            ? script.filter(input)
            : input.hasSchema()
                ? script.load()
                : script.load(new RandomTables(random).untypedSchema(), false);
    return random.percent(20) ? script.foreach(other) : other;
  }

  private List<Kind> keyKinds(List<Relation> inputs) {
    return random.several(
        1,
        random.percent(70) ? 1 : 2,
        () ->
            random.percent(60)
                ? random.pick(Kind.KEYS)
                : script.over(inputs.get(0)).leaf(Kind::isKey).kind());
  }

  private String by(Relation input, List<Kind> kinds) {
    RandomExpressions expressions = script.over(input);
    List<String> keys =
        kinds.stream()
            .map(k -> k.isBytearray() ? expressions.leaf(k::equals).text() : expressions.key(k))
            .toList();
    random.require(keys.stream().distinct().count() == keys.size());
    String list = String.join(", ", keys);
    return input.alias() + " BY " + (keys.size() == 1 ? list : "(" + list + ")");
  }

  private Relation union(Relation input) {
    random.require(input.fields().stream().allMatch(field -> field.kind().isScalar()));
    List<Field> fields = input.fields().stream().map(f -> widened(f).as(random.name("f"))).toList();
    Relation other = script.load(fields, input.hasSchema());
    List<Field> united = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      united.add(fields.get(i).as(input.fields().get(i).text()));
    }
    return new Relation(
        script.define("UNION %s, %s", input.alias(), other.alias()),
        united,
        input.hasSchema(),
        false);
  }

  private Relation unionOnSchema(Relation input) {
    random.require(
        input.hasSchema()
            && input.isFlat()
            && !script.mentions("JOIN")
            && !script.mentions("CROSS"));
    random.require(input.fields().stream().allMatch(field -> field.text().startsWith("f")));
    List<Field> shared = random.some(input.fields(), 3).stream().map(this::widened).toList();
    Field added = new Field(random.name("f"), random.pick(Kind.KEYS));
    Relation other = script.load(random.shuffled(Field.concat(shared, List.of(added))), true);
    List<Field> united =
        input.fields().stream()
            .map(f -> shared.stream().filter(s -> s.text().equals(f.text())).findFirst().orElse(f))
            .toList();
    return new Relation(
        script.define("UNION ONSCHEMA %s, %s", input.alias(), other.alias()),
        Field.concat(united, List.of(added)));
  }

  private Field widened(Field field) {
    int rank = Kind.NUMBERS.indexOf(field.kind());
    return (rank >= 0 || field.kind() == Kind.DIGITS) && random.percent(30)
        ? new Field(field.text(), Kind.NUMBERS.get(random.between(Math.max(rank, 0), 3)))
        : field;
  }

  /** Only text may be a dimension, because Pig puts the word "unknown" in place of null. */
  private Relation cube(Relation input) {
    random.require(input.hasSchema() && !script.mentions("JOIN") && !script.mentions("CROSS"));
    List<Field> dimensions =
        random.some(
            input.fields().stream()
                .filter(f -> f.kind() == Kind.CHARARRAY && f.text().startsWith("f"))
                .toList(),
            3);
    String alias =
        script.define(
            "CUBE %s BY %s(%s)",
            input.alias(), random.either("CUBE", "ROLLUP"), Field.texts(dimensions));
    Field key =
        dimensions.size() == 1
            ? dimensions.get(0).as("group")
            : new Field("group", Kind.TUPLE, dimensions);
    List<Field> rest = input.fields().stream().filter(f -> !dimensions.contains(f)).toList();
    return script.foreach(
        new Relation(
            alias, List.of(key, new Field("cube", Kind.BAG, Field.concat(dimensions, rest)))));
  }

  private Relation scalar(Relation input) {
    Relation source = random.percent(60) ? input : script.load();
    Field total = new RandomExpressions(random, List.of(bag(source))).aggregate();
    random.require(total.kind() != Kind.OPAQUE);
    String name = random.name("f");
    String all = script.define("GROUP %s ALL", source.alias());
    String one = script.define("FOREACH %s GENERATE %s AS %s", all, total.text(), name);
    List<Field> scope =
        Field.concat(input.references(random), Collections.nCopies(3, total.as(one + "." + name)));
    if (random.percent(60)) {
      return script.foreach(input, scope);
    }
    String condition = new RandomExpressions(random, scope).condition();
    return input.renamed(
        script.define("FILTER %s BY %s", input.alias(), condition), input.ordered());
  }
}
