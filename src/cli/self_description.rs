//! `thalweg completions`, `man` and `schema`: the program, described for other programs.

use std::{io::Write, path::PathBuf};

use crate::formats::{
    config_template,
    output::{Listing, OutputFolder, Overwrite},
};
use anyhow::Result;
use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Console, Outcome};

/// Print completions for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(thalweg completions bash)
  thalweg completions fish > ~/.config/fish/completions/thalweg.fish")]
pub struct CompletionsArgs {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg man | man -l -
  thalweg man -o ~/.local/share/man/man1")]
pub struct ManArgs {
    /// The folder to write all pages into
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,

    /// Replace pages that you may have changed too, and keep each as NAME.edited-N
    #[arg(long, requires = "output")]
    force: bool,
}

/// Print the JSON Schema of the config
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thalweg schema > thalweg.schema.json")]
pub struct SchemaArgs {}

pub fn completions(
    args: &CompletionsArgs,
    mut command: Command,
    console: &Console,
) -> Result<Outcome> {
    // Into memory first, because the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "thalweg", &mut script);
    console.print(String::from_utf8(script)?)?;
    Ok(Outcome::Done)
}

pub fn man(args: &ManArgs, command: Command, console: &Console) -> Result<Outcome> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let Some(output) = &args.output else {
        console.print(page(&command)?)?;
        return Ok(Outcome::Done);
    };
    let folder =
        OutputFolder::listed(output, Overwrite::forced(args.force), Listing::single("man"))?;
    for command in command.get_subcommands().chain([&command]) {
        let text = page(command)?;
        folder.write(Man::new(command.clone()).get_filename(), |out| {
            out.write_all(text.as_bytes())
        })?;
    }
    folder.commit("thalweg.1")?;
    Ok(Outcome::Done)
}

fn page(command: &Command) -> Result<String> {
    let mut roff = Vec::new();
    Man::new(command.clone()).render(&mut roff)?;
    // The help's closing text is a note, the examples, or both.
    let page = String::from_utf8(roff)?.replace(".SH EXTRA\nExamples:", "Examples:");
    Ok(page.replace(".SH EXTRA", ".SH NOTES").replace("\nExamples:", "\n.SH EXAMPLES\n.nf"))
}

pub fn schema(console: &Console) -> Result<Outcome> {
    console.print_json(&config_template::schema())?;
    Ok(Outcome::Done)
}
