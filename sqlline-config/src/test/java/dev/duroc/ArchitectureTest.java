package dev.duroc;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameContaining;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static dev.duroc.builtin.form.Dialect.DUROC;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the packages to one direction, and keeps the ways out of the process behind the gate. */
class ArchitectureTest {
  /** Each package, with those below it, may depend only on the ones listed before it. */
  private static final List<String> LAYERS =
      List.of(
          "diagnostic",
          "help",
          "value",
          "algebra",
          "sqltext",
          "records",
          "builtin",
          "catalog",
          "latin",
          "sql",
          "statement",
          "optimize",
          "translate",
          "storage",
          "row",
          "memory",
          "format",
          "runtime",
          "codegen",
          "stage",
          "engine",
          "explain",
          "compare",
          "udf",
          "command",
          "cluster",
          "database",
          "session",
          "adapter",
          "api",
          "jdbc",
          "web",
          "server",
          "print",
          "shell",
          "play",
          "cli");

  private static final JavaClasses DUROC =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("test-classes"))
          .importPackages("dev.duroc");

  @Test
  void everyPackageHasItsPlaceAndSaysWhatItIsFor() {
    assertThat(DUROC.stream().map(ArchitectureTest::layerOf).distinct())
        .isNotEmpty()
        .isSubsetOf(LAYERS);
    assertThat(DUROC.stream().map(JavaClass::getPackage).distinct())
        .filteredOn(each -> !each.getName().equals("dev.duroc.latin.grammar"))
        .allMatch(each -> each.tryGetPackageInfo().isPresent(), "has a package-info.java");
  }

  @Test
  void dependenciesPointOneWay() {
    assertThat(DUROC.stream().flatMap(each -> each.getDirectDependenciesFromSelf().stream()))
        .filteredOn(use -> rank(use.getTargetClass()) > rank(use.getOriginClass()))
        .isEmpty();
    slices().matching("dev.duroc.(**)").should().beFreeOfCycles().check(DUROC);
  }

  @Test
  void onlyTheBridgeKnowsPig() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.duroc.udf")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.pig..", "org.python..")
        .check(DUROC);
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "org\\.apache\\.pig\\.(PigServer|Main|(parser|newplan|tools\\.grunt)\\..*|.*Launcher)")
        .check(DUROC);
  }

  @Test
  void onlyTheClassesNamedForItAndTheBridgeKnowHadoop() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.duroc.udf")
        .and()
        .haveSimpleNameNotStartingWith("Hadoop")
        .should()
        // CleanerUtil unmaps a buffer, and loads nothing else of Hadoop's.
        .dependOnClassesThat(
            resideInAPackage("org.apache.hadoop..").and(not(nameContaining(".util.CleanerUtil"))))
        .check(DUROC);
  }

  @Test
  void onlyOneClassStartsPrograms() {
    noClasses()
        .that()
        .doNotHaveSimpleName("ShellCommand")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Process.class, ProcessBuilder.class)
        .check(DUROC);
  }

  @Test
  void onlyStorageAndSpillingOpenFiles() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.duroc.storage", "dev.duroc.memory")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.(nio\\.file\\.Files|nio\\.channels\\.FileChannel|io\\.(FileInputStream|FileReader|FileWriter|RandomAccessFile))")
        .check(DUROC);
  }

  private static int rank(JavaClass type) {
    return type.getPackageName().startsWith("dev.duroc.") ? LAYERS.indexOf(layerOf(type)) : -1;
  }

  private static String layerOf(JavaClass type) {
    return Splitter.on('.').splitToList(type.getPackageName()).get(2);
  }
}
