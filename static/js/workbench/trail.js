// The tasks of this sitting, in order: those that are done, the one in view, and the next.

export class Trail {
  tasks = [];
  #index = 0;

  get current() {
    return this.tasks[this.#index];
  }

  get previous() {
    return this.tasks[this.#index - 1];
  }

  get unfinished() {
    return this.tasks.filter((task) => !task.answer && !task.isLeft);
  }

  find(id) {
    return this.tasks.find((task) => task.id === id);
  }

  /** A reply may be older than an answer that is still on its way, so known tasks are ignored. */
  extend(tasks) {
    this.tasks.push(...tasks.filter((task) => !this.find(task.id)));
  }

  prepend(task) {
    this.tasks.unshift(task);
    this.#index += 1;
  }

  replace(task) {
    this.tasks = this.tasks.map((old) => (old.id === task.id ? task : old));
  }

  drop(isUnwanted) {
    this.#index -= this.tasks.slice(0, this.#index).filter(isUnwanted).length;
    this.tasks = this.tasks.filter((task) => !isUnwanted(task));
  }

  forward() {
    do this.#index += 1;
    while (this.current?.isLeft);
  }

  back() {
    this.#index -= 1;
  }
}
