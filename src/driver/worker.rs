//! Runs jobs in long-lived child processes, so that a shader which breaks glslang fails alone.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::compile::{Job, ParseResult, Variants};
use super::split::{SplitJob, SplitResult};
use super::watchdog;
use crate::base::Code;
use crate::base::compile_error::{CompileError, Position};
use crate::base::limits;
#[cfg(feature = "cli")]
use crate::front::slang::librashader;
#[cfg(feature = "cli")]
use crate::minecraft::{self, Message};

/// The argument that makes the `shaderfx` program call [`serve`].
pub const ARGUMENT: &str = "compile-worker";

/// A pool of workers, each started when a job finds none idle.
pub struct Workers {
    program: PathBuf,
    idle: Mutex<Vec<Worker>>,
}

struct Worker(Child);

#[derive(Serialize, Deserialize)]
enum Request<'a> {
    /// The answers are a [`ParseResult`] once the shared work is done, and then one for each dialect.
    Compile(Cow<'a, Job>),
    /// There is an answer for each of its requests.
    Split(Box<Cow<'a, SplitJob>>),
    #[cfg(feature = "cli")]
    Librashader(librashader::Question),
    /// The answers are the messages of each stage, and then those of linking.
    #[cfg(feature = "cli")]
    Minecraft(minecraft::Job),
}

/// What became of a job.
pub struct Results {
    /// Absent if the worker died before it.
    pub parsed: Option<ParseResult>,
    pub dialects: Vec<Result<Variants, Death>>,
}

/// Why a dialect has no result.
#[derive(Clone)]
pub struct Death {
    pub error: CompileError,
    /// The shader would do the same again, on any machine.
    pub repeats: bool,
}

impl Workers {
    pub fn new(program: PathBuf) -> Self {
        Self { program, idle: Mutex::default() }
    }

    fn take(&self) -> io::Result<Worker> {
        let idle = self.idle.lock().expect("no panic under the lock").pop();
        idle.map_or_else(|| Worker::start(&self.program), Ok)
    }

    fn give_back(&self, worker: Worker) {
        self.idle.lock().expect("no panic under the lock").push(worker);
    }

    /// A worker's death fails the dialect in hand, or all if it comes in their shared work.
    /// Fails only if no worker can be started.
    pub fn run(&self, job: &Job) -> io::Result<Results> {
        let mut worker = self.take()?;
        let Ok(parsed) = worker.ask(&Request::Compile(Cow::Borrowed(job))) else {
            return Ok(Results { parsed: None, dialects: vec![Err(worker.last_words()?); job.dialects.len()] });
        };
        let mut results = self.collect_answers(worker, job.dialects.len())?;
        let dialects = job.dialects[results.len()..].to_vec();
        if !dialects.is_empty() {
            results.extend(self.run(&Job { dialects, wants_audit: false, ..job.clone() })?.dialects);
        }
        Ok(Results { parsed: Some(parsed), dialects: results })
    }

    /// One for each of the job's requests.
    pub fn run_split(&self, job: &SplitJob) -> io::Result<Vec<Result<SplitResult, Death>>> {
        let mut worker = self.take()?;
        // If this fails, so does reading the first answer.
        _ = worker.send_request(&Request::Split(Box::new(Cow::Borrowed(job))));
        let mut results = self.collect_answers(worker, job.requests.len())?;
        let requests = job.requests[results.len()..].to_vec();
        if !requests.is_empty() {
            results.extend(self.run_split(&SplitJob { requests, ..job.clone() })?);
        }
        Ok(results)
    }

    /// Reads `count` answers. If the worker dies first, the last entry says why.
    fn collect_answers<T: DeserializeOwned>(
        &self,
        mut worker: Worker,
        count: usize,
    ) -> io::Result<Vec<Result<T, Death>>> {
        let mut results = Vec::from_iter((0..count).map_while(|_| worker.next_answer().ok()).map(Ok));
        if results.len() == count {
            self.give_back(worker);
        } else {
            results.push(Err(worker.last_words()?));
        }
        Ok(results)
    }

    /// The inner error says how librashader crashed, or which limit it passed.
    #[cfg(feature = "cli")]
    pub fn ask_librashader(&self, question: librashader::Question) -> io::Result<Result<librashader::Answer, String>> {
        Ok(match self.ask_once::<Option<_>>(&Request::Librashader(question))? {
            Ok(answer) => answer.ok_or_else(|| "it panics".into()),
            Err(error) => Err(if error.code == Code::Limit { error.message } else { "it crashes".into() }),
        })
    }

    /// The inner error has the messages so far, and one that says why the worker died.
    #[cfg(feature = "cli")]
    pub fn ask_minecraft(&self, job: minecraft::Job) -> io::Result<Result<Vec<Message>, Vec<Message>>> {
        let stage_count = job.stages.len();
        let request = Request::Minecraft(job);
        let mut worker = self.take()?;
        let mut messages = Vec::new();
        for step in 0..=stage_count {
            let answer: io::Result<Vec<Message>> = if step == 0 { worker.ask(&request) } else { worker.next_answer() };
            let Ok(answer) = answer else {
                let error = worker.last_words()?.error;
                // An error in linking is reported at the first stage.
                messages.push(Message::new(step % stage_count, error.code, error.message));
                return Ok(Err(messages));
            };
            messages.extend(answer);
        }
        self.give_back(worker);
        Ok(Ok(messages))
    }

    /// For a request with one answer. The inner error says why the worker died.
    #[cfg(feature = "cli")]
    fn ask_once<T: DeserializeOwned>(&self, request: &Request) -> io::Result<Result<T, CompileError>> {
        let mut worker = self.take()?;
        let Ok(answer) = worker.ask(request) else { return Ok(Err(worker.last_words()?.error)) };
        self.give_back(worker);
        Ok(Ok(answer))
    }
}

impl Worker {
    fn start(program: &Path) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.arg(ARGUMENT).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.spawn().map(Self)
    }

    fn send_request(&mut self, request: &Request) -> io::Result<()> {
        send(self.0.stdin.as_mut().expect("a pipe"), request)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &Request) -> io::Result<T> {
        self.send_request(request)?;
        self.next_answer()
    }

    fn next_answer<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        receive(self.0.stdout.as_mut().expect("a pipe"))
    }

    fn last_words(&mut self) -> io::Result<Death> {
        // A worker that is still alive ends when its pipes close.
        drop(self.0.stdout.take());
        let status = self.0.wait()?;
        let words = io::read_to_string(self.0.stderr.take().expect("a pipe")).unwrap_or_default();
        let limit = |message: &str| CompileError::new(Code::Limit, message, Position::Shader);
        // A crash comes first: while Windows reports one, the time can run out too.
        Ok(if words.contains("overflowed its stack") {
            Death {
                error: limit("an expression in the shader is too long, or nests too deeply; split it"),
                repeats: true,
            }
        } else if status.code() == Some(watchdog::OVER_LIMIT) {
            Death { error: limit(&words), repeats: false }
        } else if words.contains("bad_alloc") || words.contains("memory allocation") {
            Death {
                error: limit("compiling the shader ran out of memory; its macros may expand too far"),
                repeats: false,
            }
        } else {
            Death {
                error: CompileError::internal(format_args!("the compiler's process ended ({status})")),
                repeats: false,
            }
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn send(pipe: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_vec(message).map_err(io::Error::other)?;
    pipe.write_all(&(bytes.len() as u64).to_le_bytes())?;
    pipe.write_all(&bytes)?;
    pipe.flush()
}

fn receive<T: DeserializeOwned>(pipe: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 8];
    pipe.read_exact(&mut length)?;
    // Text that glslang printed in a panic of its own would read as a length past any real one.
    let length = u32::try_from(u64::from_le_bytes(length)).map_err(io::Error::other)?;
    let mut bytes = vec![0; length as usize];
    pipe.read_exact(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}

/// Limits are checked before each answer, so that none is blamed on the next dialect or the next shader.
fn answer(request: Request, output: &mut impl Write) -> io::Result<()> {
    match request {
        Request::Compile(job) => compile(&job, output),
        Request::Split(job) => job.iterate_results().try_for_each(|result| {
            watchdog::finish();
            send(output, &result)
        }),
        #[cfg(feature = "cli")]
        Request::Librashader(question) => {
            watchdog::begin(watchdog::Task::Translate);
            let answer = super::compile::without_panic(|| Ok(question.answer()));
            watchdog::finish();
            send(output, &answer.ok())
        }
        #[cfg(feature = "cli")]
        Request::Minecraft(job) => {
            let mut shaders = Vec::new();
            for (stage_index, &bytes) in job.source_byte_counts.iter().enumerate() {
                watchdog::begin(watchdog::Task::Parse { bytes });
                let messages = job.compile_stage(stage_index, &mut shaders);
                watchdog::finish();
                send(output, &messages)?;
            }
            watchdog::begin(watchdog::Task::Translate);
            let messages = job.link_stages(shaders);
            watchdog::finish();
            send(output, &messages)
        }
    }
}

fn compile(job: &Job, output: &mut impl Write) -> io::Result<()> {
    let (prepared, parsed) = job.prepare();
    watchdog::finish();
    send(output, &parsed)?;
    for &dialect in &job.dialects {
        let variants = job.in_dialect(&prepared, dialect);
        watchdog::finish();
        send(output, &variants)?;
    }
    Ok(())
}

/// A worker's whole life: answers jobs until its parent goes.
pub fn serve() -> ! {
    // A panic's message travels in the result. Printed too, it could fill a pipe that nobody is reading.
    std::panic::set_hook(Box::new(|_| {}));
    watchdog::arm();
    let work = || {
        crate::front::glsl::warm_up();
        let mut input = io::stdin().lock();
        let mut output = io::stdout().lock();
        while receive(&mut input).and_then(|request| answer(request, &mut output)).is_ok() {}
        watchdog::end(0)
    };
    match std::thread::Builder::new().stack_size(limits::COMPILE_STACK_BYTES).spawn(work) {
        Ok(_) => watchdog::watch(),
        Err(_) => watchdog::end(1),
    }
}
