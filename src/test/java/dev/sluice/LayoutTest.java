package dev.sluice;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sluice.app.settings.RemoteTypes;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Holds the layout that docs/architecture.md describes. */
class LayoutTest {
    private static final List<List<String>> ROWS = List.of(
            List.of("cli"),
            List.of("lab"),
            List.of("web"),
            List.of("app"),
            List.of("store"),
            List.of("engine", "pages"),
            List.of("remote"),
            List.of("concurrent"));

    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.sluice");

    @Test
    void everyClassHasARow() {
        classes().should().resideInAnyPackage(packagesOf(ROWS)).check(SOURCE);
    }

    @Test
    void aPackageImportsOnlyFromRowsBelowItsOwn() {
        for (int row = 0; row < ROWS.size(); row++) {
            for (String name : ROWS.get(row)) {
                var forbidden = ROWS.subList(0, row + 1).stream()
                        .flatMap(List::stream)
                        .filter(other -> !other.equals(name))
                        .toList();
                noClasses()
                        .that()
                        .resideInAPackage("dev.sluice." + name + "..")
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(packagesOf(List.of(forbidden)))
                        .allowEmptyShould(true)
                        .check(SOURCE);
            }
        }
    }

    @Test
    void theEngineTheStoreAndPagesKnowNoTypeOfRemote() {
        noClasses()
                .that()
                .resideInAnyPackage(packagesOf(List.of(List.of("engine", "store", "pages"))))
                .or()
                .resideInAnyPackage(
                        "dev.sluice.remote",
                        "..remote.capability",
                        "..remote.limit",
                        "..remote.settings",
                        "..remote.wire")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(RemoteTypes.BUILT_IN.all().stream()
                        .map(type -> "dev.sluice.remote." + type.name())
                        .toArray(String[]::new))
                .check(SOURCE);
    }

    @Test
    void noPackageHasMoreThanFifteenFiles() {
        assertThat(SOURCE.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                        .collect(Collectors.groupingBy(type -> type.getPackageName(), Collectors.counting())))
                .allSatisfy((name, files) -> assertThat(files).as(name).isLessThanOrEqualTo(15));
    }

    @Test
    void theToolkitHasNoCycles() {
        slices().matching("dev.sluice.concurrent.(*)..")
                .should()
                .beFreeOfCycles()
                .check(SOURCE);
    }

    @Test
    void theToolkitStandsOnVertxNettyAndMutinyAlone() {
        classes()
                .that()
                .resideInAPackage("dev.sluice.concurrent..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.sluice.concurrent..",
                        "java..",
                        "org.jspecify..",
                        "io.vertx..",
                        "io.netty..",
                        "io.smallrye.mutiny..")
                .check(SOURCE);
    }

    @Test
    void codeBelowWebNeedsNoContainer() {
        noClasses()
                .that()
                .resideInAnyPackage(packagesOf(ROWS.subList(ROWS.indexOf(List.of("app")), ROWS.size())))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jakarta..", "io.quarkus.arc..", "io.quarkus.runtime..")
                .check(SOURCE);
    }

    private static String[] packagesOf(List<List<String>> rows) {
        return rows.stream()
                .flatMap(List::stream)
                .map(name -> "dev.sluice." + name + "..")
                .toArray(String[]::new);
    }
}
