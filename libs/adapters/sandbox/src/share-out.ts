import type { Cores } from './cores';
import type { Sandbox } from './sandbox';
import type { SandboxGroup } from './sandbox-group';

// A sandbox keeps its core this long, or each quick answer would wait for other files' slow ones.
const TURN_MS = 2000;

/** Has `first` answer every question, with more sandboxes for as long as cores and memory are free. */
export function shareOut(
  questions: readonly unknown[],
  first: Sandbox,
  group: SandboxGroup,
  cores: Cores,
): Promise<unknown[]> {
  const answers = new Array<unknown>(questions.length);
  const unasked = [...questions.keys()];
  let idle = [first];
  let starting = 0;
  let unanswered = questions.length;

  return new Promise((resolve, reject) => {
    const answer = async (sandbox: Sandbox): Promise<void> => {
      const turnEnd = performance.now() + TURN_MS;
      while (group.has(sandbox) && performance.now() < turnEnd) {
        const index = unasked.shift();
        if (index === undefined) break;
        try {
          answers[index] = await sandbox.ask(questions[index]);
          unanswered--;
        } catch (error) {
          if (group.has(sandbox)) throw error;
          unasked.unshift(index);
        }
      }
      idle.push(sandbox);
    };

    const recruit = async (): Promise<void> => {
      starting++;
      const sandbox = await group.add();
      starting--;
      await answer(sandbox);
    };

    const assign = (urgent = false): void => {
      if (unanswered === 0) return resolve(answers);
      idle = idle.filter((sandbox) => group.has(sandbox));
      for (const sandbox of idle.splice(0, unasked.length)) {
        follow(cores.use(() => answer(sandbox), { urgent }));
      }
      while (unasked.length > starting && cores.hasIdle && group.hasRoom) {
        follow(cores.use(recruit));
      }
    };
    const follow = (turn: Promise<void>): void => void turn.then(() => assign(), reject);

    // A file's first turn never waits, so a short file is not held up behind long ones.
    assign(true);
  });
}
