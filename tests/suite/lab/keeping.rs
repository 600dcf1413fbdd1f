//! No work is lost.

use super::*;

fn balls_on(shelf: &Shelf) -> Vec<usize> {
    let count = |(id, _): (u64, String)| {
        let mut bench = Bench::with(|world| world.insert_resource(shelf.clone()));
        Shelf::open(bench.world(), id).unwrap();
        bench.sim().all::<Ball>().len()
    };
    shelf.list().into_iter().map(count).collect()
}

#[test]
fn work_is_on_the_shelf_a_moment_after_an_edit_even_in_the_middle_of_a_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::in_folder(folder.path());
    let shelf = bench.world().resource::<Shelf>().clone();
    bench.play_to(1.0);
    assert_eq!((shelf.list(), shelf.latest()), (vec![], None));

    bench.build_pendulum();
    let set_up = bench.text();
    bench.play_to(1.0);
    // No exit, and no chance to write anything more.
    drop(bench);
    let mut bench = Bench::in_folder(folder.path());
    Shelf::open(bench.world(), shelf.latest().unwrap()).unwrap();
    assert_eq!(bench.text(), set_up);
    bench.draw("Ball", [1.0, 1.0], [1.0, 1.0]);
    bench.0.run_steps(60);
    assert_eq!(balls_on(&shelf), [2]);
}

#[test]
fn the_last_edit_is_kept_however_soon_the_lab_is_left() {
    let leavings: [fn(&mut World); 4] = [
        Lab::close,
        |world| Lab::open_empty(world).unwrap(),
        |world| "()".parse::<PhysicsScene>().unwrap().open(world).unwrap(),
        |world| {
            world.write_message(AppExit::Success);
            world.run_schedule(Last);
        },
    ];
    for leave in leavings {
        let folder = tempfile::tempdir().unwrap();
        let mut bench = Bench::in_folder(folder.path());
        bench.draw("Ball", [1.0, 1.0], [1.0, 1.0]);
        leave(bench.world());
        assert_eq!(balls_on(bench.world().resource()), [1]);
    }
}

#[test]
fn two_windows_on_one_experiment_each_keep_their_own() {
    let folder = tempfile::tempdir().unwrap();
    let [mut one, mut other] = [(); 2].map(|()| Bench::in_folder(folder.path()));
    let shelf = one.world().resource::<Shelf>().clone();
    one.draw("Ball", [0.0, 1.0], [0.0, 1.0]);
    one.0.run_steps(60);
    Shelf::open(other.world(), shelf.latest().unwrap()).unwrap();
    other.0.run_steps(2);
    for (bench, places) in [(&mut one, &[1.0][..]), (&mut other, &[-1.0, -2.0])] {
        places.iter().for_each(|&x| bench.draw("Ball", [x, 1.0], [x, 1.0]));
        bench.0.run_steps(60);
    }
    assert_eq!(balls_on(&shelf), [3, 2]);
}

#[test]
fn the_panel_lists_opens_and_deletes_experiments_and_says_if_it_cannot_keep_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::in_folder(folder.path());
    bench.build_pendulum();
    bench.press("Lesson");
    bench.enter(Role::TextInput, "title", "A \"first\", try");
    ["Share", "New experiment", "Share"].into_iter().for_each(|control| bench.press(control));
    assert_eq!(bench.sim().all::<Ball>().len(), 0);
    bench.wait_for("Delete A");
    bench.press("A \"first\", try begun just now");
    assert_eq!(bench.sim().all::<Ball>().len(), 1);
    ["Share", "New experiment", "Share", "Delete A \"first\", try", "Delete for good"]
        .into_iter()
        .for_each(|control| bench.press(control));
    assert_eq!(bench.world().resource::<Shelf>().list(), []);

    std::fs::write(folder.path().join("a file"), "").unwrap();
    bench.world().insert_resource(Shelf::new(folder.path().join("a file")));
    bench.press("Build");
    bench.draw("Ball", [0.0, 1.0], [0.0, 1.0]);
    bench.wait_for("Your work cannot be kept in");
}

#[test]
fn save_writes_the_set_up_and_an_export_never_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::in_folder(folder.path());
    bench.build_pendulum();
    ["Measure", "Export data"].into_iter().for_each(|control| bench.press(control));
    assert!(bench.says("There is no data yet"));
    ["Plot…", "swing"].into_iter().for_each(|control| bench.press(control));
    bench.play_to(0.5);
    std::fs::write(folder.path().join("my-experiment.csv"), "precious").unwrap();
    bench.press("Export data");
    assert_eq!(
        std::fs::read_to_string(folder.path().join("my-experiment.csv")).unwrap(),
        "precious"
    );
    assert!(folder.path().join("my-experiment (2).csv").is_file());

    let path = folder.path().join("mine.ron");
    bench.press("Share");
    bench.enter(Role::TextInput, "File", &path.to_string_lossy());
    bench.press("Save");
    assert_eq!(std::fs::read_to_string(path).unwrap(), bench.text());
}
