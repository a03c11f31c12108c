//! A commit that is killed, or that fails, at each of its steps.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use super::{Listing, OutputFolder, Overwrite, recover};

type Tree = BTreeMap<PathBuf, String>;

const LISTING: Listing = Listing { replaces_links: true, ..Listing::single("test") };
const OLD: [(&str, &str); 6] = [
    ("report", "old report"),
    ("same", "same"),
    ("edited", "old"),
    ("layers/a", "old a"),
    ("linked/b", "same b"),
    ("spare/c", "old c"),
];
const NEW: [(&str, &str); 6] = [
    ("report", "new report"),
    ("same", "same"),
    ("edited", "new"),
    ("layers/a", "new a"),
    ("linked/b", "same b"),
    ("fresh/deep/d", "new d"),
];

/// Every file, link and folder under `root`.
fn tree(root: &Path) -> Tree {
    let (mut found, mut folders) = (Tree::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let content = match fs::read_link(&path) {
                Ok(target) => format!("-> {}", target.display()),
                Err(_) if path.is_dir() => "/".into(),
                Err(_) => fs::read_to_string(&path).unwrap(),
            };
            found.insert(path.strip_prefix(root).unwrap().into(), content.clone());
            folders.extend((content == "/").then_some(path));
        }
    }
    found
}

fn restore(tree: &Tree) -> TempDir {
    let root = TempDir::new().unwrap();
    for (name, content) in tree {
        let path = root.path().join(name);
        match content.strip_prefix("-> ") {
            #[cfg(unix)]
            Some(target) => std::os::unix::fs::symlink(target, path).unwrap(),
            _ if content == "/" => fs::create_dir(path).unwrap(),
            _ => fs::write(path, content).unwrap(),
        }
    }
    root
}

/// What the next command finds. A kill may leave a scratch folder, which nothing reads.
fn opened(root: &Path) -> Tree {
    recover(&root.join("out")).unwrap();
    assert!(!root.join("out/.thalweg-journal").exists());
    let is_scratch = |name: &Path| {
        let mut parts = name.iter().map(|part| part.to_string_lossy());
        parts.any(|part| part.starts_with(".thalweg-") && !part.ends_with(".sha256"))
    };
    tree(root).into_iter().filter(|(name, _)| !is_scratch(name)).collect()
}

fn commit(
    root: &Path,
    files: &[(&str, &str)],
    mut checkpoint: impl FnMut() -> io::Result<()>,
) -> bool {
    let folder = OutputFolder::listed(&root.join("out"), Overwrite::Anything, LISTING).unwrap();
    for (name, text) in files {
        folder.write(name, |out| out.write_all(text.as_bytes())).unwrap();
    }
    folder.commit_in_steps("report".as_ref(), &mut checkpoint).is_ok()
}

/// An earlier result with an edited file, a file of the user's and a linked subfolder, and what a
/// whole commit makes of it.
fn before_and_after() -> (Tree, Tree) {
    let root = TempDir::new().unwrap();
    let path = |name: &str| root.path().join(name);
    assert!(commit(root.path(), &OLD, || Ok(())));
    fs::write(path("out/edited"), "mine").unwrap();
    fs::write(path("out/layers/notes"), "mine too").unwrap();
    #[cfg(unix)]
    {
        fs::rename(path("out/linked"), path("other")).unwrap();
        std::os::unix::fs::symlink("../other", path("out/linked")).unwrap();
    }
    let before = tree(root.path());
    assert!(commit(root.path(), &NEW, || Ok(())));
    let after = tree(root.path());
    assert!(NEW.iter().all(|(name, text)| after[&Path::new("out").join(name)] == *text));
    assert_eq!(after[Path::new("out/edited.edited-1")], "mine");
    assert!(!path("out/spare").exists() && !path("out/linked").is_symlink());
    (before, after)
}

/// The disk as a kill would leave it before each change, in a commit that fails at step `failing`.
fn killed(before: &Tree, failing: usize) -> Vec<Tree> {
    let (root, mut states) = (restore(before), Vec::new());
    commit(root.path(), &NEW, || {
        states.push(tree(root.path()));
        if states.len() == failing { Err(io::Error::other("the disk is full")) } else { Ok(()) }
    });
    states
}

#[test]
fn a_kill_at_each_step_leaves_the_old_result_or_the_new() {
    let (before, after) = before_and_after();
    let states = killed(&before, 0);
    assert!(states.len() > 2 * NEW.len());
    for (step, state) in states.iter().enumerate() {
        assert!(state.contains_key(Path::new("out/report")), "step {step}");
        let expected = if step + 1 == states.len() { &after } else { &before };
        assert_eq!(&opened(restore(state).path()), expected, "step {step}");

        let root = restore(state);
        assert!(commit(root.path(), &NEW, || Ok(())));
        assert_eq!(opened(root.path()), after, "run again after step {step}");
    }
}

#[test]
fn a_failure_at_each_step_leaves_the_old_result() {
    let (before, _) = before_and_after();
    // The last step only tidies up.
    for failing in 1..killed(&before, 0).len() {
        for lasts in [false, true] {
            let (root, mut step) = (restore(&before), 0);
            assert!(!commit(root.path(), &NEW, || {
                step += 1;
                let fails = step == failing || lasts && step > failing;
                if fails { Err(io::Error::other("read-only")) } else { Ok(()) }
            }));
            let found = if lasts { opened(root.path()) } else { tree(root.path()) };
            assert_eq!(found, before, "step {failing}");
        }
    }
}

#[test]
fn a_kill_while_a_failure_is_taken_back_leaves_the_old_result() {
    let (before, _) = before_and_after();
    let last = killed(&before, 0).len() - 1;
    let states = killed(&before, last);
    assert!(states.len() > last + NEW.len());
    for (step, state) in states.iter().enumerate() {
        assert_eq!(opened(restore(state).path()), before, "step {step}");
    }
}

#[test]
fn a_file_that_is_changed_after_a_kill_is_not_taken_back() {
    let (before, _) = before_and_after();
    for state in killed(&before, 0) {
        let root = restore(&state);
        fs::write(root.path().join("out/edited"), "changed since").unwrap();
        let was_replaced = state[Path::new("out/edited")] == "new";
        let is_unfinished = state.keys().any(|name| name.ends_with("steps.json"));
        let found = opened(root.path());
        // The old result is whole again, with the changed file beside it.
        assert!(!(was_replaced && is_unfinished) || found[Path::new("out/edited")] == "mine");
        let texts = Vec::from_iter(found.into_values());
        assert!(texts.contains(&"changed since".into()));
        assert!(!was_replaced || texts.contains(&"mine".into()));
    }
}

#[test]
fn a_new_folder_appears_in_one_step() {
    let states = killed(&Tree::new(), 0);
    assert_eq!(states.len(), 1);
    assert_eq!(opened(restore(&states[0]).path()), Tree::new());
}

#[cfg(unix)]
#[test]
fn a_journal_moves_nothing_outside_its_folder() {
    let root = TempDir::new().unwrap();
    let path = |name: &str| root.path().join(name);
    for index in ["0", "1"] {
        let backup = path("out/.thalweg-journal/old").join(index);
        super::create_parent(&backup).and_then(|()| fs::write(backup, "stray")).unwrap();
    }
    std::os::unix::fs::symlink("..", path("out/link")).unwrap();
    let step = |name| format!(r#"{{"name":"{name}","old":"Dropped","new":null}}"#);
    let steps = format!("[{},{}]", step("../a"), step("link/b"));
    fs::write(path("out/.thalweg-journal/steps.json"), steps).unwrap();
    assert_eq!(opened(root.path()).len(), 2);
}
