//! `generate --watch`.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use crate::{common::Sandbox, sketches};

/// A running watch, which is stopped when it is dropped.
struct Watch(Child, Receiver<String>);

impl Watch {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_thalweg"));
        command.current_dir(sandbox.path("")).args(arguments.split(' '));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let ((sender, lines), stderr) = (channel(), BufReader::new(child.stderr.take().unwrap()));
        std::thread::spawn(move || {
            stderr.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self(child, lines)
    }

    /// What it says until it waits again.
    fn messages(&self) -> String {
        // The limit only ends a test that would hang.
        let lines =
            std::iter::repeat_with(|| self.1.recv_timeout(Duration::from_secs(300)).unwrap());
        lines.take_while(|line| !line.starts_with("Waiting")).collect::<Vec<_>>().join("\n")
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_watch_redraws_on_each_save_reuses_stages_and_outlives_errors() {
    let sandbox = Sandbox::new();
    let save_config = |more: &str| {
        sandbox.write("new.toml", format!("world.size = 96\nterrain.sketch = 'land.png'\n{more}"));
        fs::rename(sandbox.path("new.toml"), sandbox.path("realm.toml")).unwrap();
    };
    let is_as_if_fresh = || {
        sandbox.run("generate realm.toml -o fresh");
        let bytes = |folder: &str, name: &str| fs::read(sandbox.path(folder).join(name)).unwrap();
        ["map.png", "world.toml", "layers/discharge.tif"]
            .iter()
            .all(|it| bytes("fresh", it) == bytes("watched", it))
    };
    sketches::mask([0; 3], [255; 3]).save(sandbox.path("land.png")).unwrap();
    save_config("");
    let watch = Watch::start(&sandbox, "generate realm.toml --watch -o watched");
    assert!(watch.messages().contains("Read the sketch as a mask with dark land"));

    save_config("climate.rain_mm = 400");
    assert!(watch.messages().contains("Reused: terrain.") && is_as_if_fresh());
    save_config("climate.rain_mm = 400\nmap.titel = 'Realm'");
    assert!(watch.messages().contains("error: realm.toml: line 4"));
    save_config("climate.rain_mm = 400\nmap.title = 'Realm'");
    assert!(watch.messages().contains("Reused: terrain, climate, water.") && is_as_if_fresh());

    image::imageops::flip_vertical(&sketches::mask([255; 3], [0; 3]))
        .save(sandbox.path("new.png"))
        .unwrap();
    let bytes = fs::read(sandbox.path("new.png")).unwrap();
    sandbox.write("land.png", &bytes[..bytes.len() / 2]);
    assert!(watch.messages().contains("error: land.png"));
    sandbox.write("land.png", &bytes);
    let messages = watch.messages();
    assert!(messages.contains("light land") && !messages.contains("Reused") && is_as_if_fresh());
}

#[test]
fn a_watch_needs_a_file() {
    assert!(Sandbox::new().refusal("generate --watch -o w").contains("needs a config"));
}
