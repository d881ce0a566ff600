"""What models emit, in each layout's own shape, and the rewards."""

import mazemill
import numpy as np
import pandas as pd
import pytest
from command import command
from mazemill import rewards

MAZE = "S.#\n..T"
OPEN = "--kind noise --walls 0.2 --size 9 --count 40 --seed 1"


def optimal(words, folder):
    command(f"verify {words} --columns optimal -o optimal.npy", folder)
    return np.load(folder / "optimal.npy")


def other_paths(mazes, **options):
    """Shortest paths, of which many are not the labels."""
    paths = mazemill.paths(*mazes, prefer="CZEQRLDU", **options)
    assert not mazemill.verify(*mazes, paths, **options)["exact"].all()
    return paths


def masks_of(paths, size):
    masks = np.zeros((len(paths), size, size), np.uint8)
    for mask, path in zip(masks, paths, strict=True):
        mask[tuple(path.T)] = 1
    return masks


def as_scores(classes, count, axis):
    """Noisy scores whose greatest is at `classes`."""
    scores = np.eye(count)[classes] * 3 + np.random.default_rng(1).uniform(-2, 0, (*classes.shape, count))
    return np.ascontiguousarray(np.moveaxis(scores, -1, axis), np.float32)


def plain(options, folder):
    command(f"generate {options} -o plain.npz", folder)
    data = np.load(folder / "plain.npz")
    return data["grid"], data["source"], data["target"]


def test_hrm_tokens_and_their_scores(tmp_path):
    options = f"{OPEN} --unsolvable 0.1"
    mazes = plain(options, tmp_path)
    command(f"generate {options} --layout hrm -o hrm", tmp_path)
    inputs, labels = (np.load(tmp_path / f"hrm/train/all__{name}.npy") for name in ["inputs", "labels"])
    other = np.where((inputs == 2) & (masks_of(other_paths(mazes), 9).reshape(-1, 81) == 1), 5, inputs)
    for tokens in [labels, other.astype(np.int64), as_scores(other, 6, -1), np.eye(6)[other]]:
        assert mazemill.verify(*mazes, tokens)["optimal"].all()
        assert mazemill.verify(*mazes, list(tokens))["optimal"].all()
        np.save(tmp_path / "p.npy", tokens)
        assert optimal("hrm/train --predictions p.npy", tmp_path).all()
    scores = mazemill.verify(*mazes, inputs)
    assert (scores["optimal"] == (scores["distance"] <= 1)).all()
    assert not mazemill.verify(*mazes, 0 * inputs)["valid"].any()


def test_easy_to_hard_pictures_and_their_scores(tmp_path):
    mazes = plain(OPEN, tmp_path)
    command(f"generate {OPEN} --layout easy-to-hard -o easy", tmp_path)
    folder = "easy/maze_data_train_7"
    inputs, labels = (np.load(tmp_path / folder / f"{name}.npy") for name in ["inputs", "solutions"])
    other = np.pad(masks_of(other_paths(mazes), 9).repeat(2, 1).repeat(2, 2), [(0, 0), (1, 1), (1, 1)])
    on_walls_too = other | (inputs.max(1) == 0)
    for pictures in [labels, other, as_scores(on_walls_too, 2, 1), as_scores(other, 2, -1)]:
        assert mazemill.verify(*mazes, pictures)["optimal"].all()
        np.save(tmp_path / "p.npy", pictures)
        assert optimal(f"{folder} --predictions p.npy", tmp_path).all()
    padded = masks_of(other_paths(mazes), 20)
    assert mazemill.verify(*mazes, padded)["optimal"].all()
    assert not mazemill.verify(*mazes, np.ones_like(other))["optimal"].any()


def test_neural_astar_policies_and_paths(tmp_path):
    mazes = plain(f"{OPEN} --moves 8 --largest-component", tmp_path)
    command("convert plain.npz --moves 8 --layout neural-astar -o astar.npz", tmp_path)
    data, options = np.load(tmp_path / "astar.npz"), {"moves": 8, "layout": "neural-astar"}
    assert mazemill.verify(*mazes, policies=data["arr_2"], **options)["optimal"].all()
    without_goals = masks_of(other_paths(mazes, moves=8), 9)[:, None] - data["arr_1"]
    assert mazemill.verify(*mazes, without_goals, **options)["optimal"].all()
    assert not mazemill.verify(*mazes, without_goals, 8)["valid"].any()
    np.savez(tmp_path / "p.npz", policies=data["arr_2"])
    assert optimal("plain.npz --predictions p.npz --moves 8 --layout neural-astar", tmp_path).all()


def test_maze_dataset_nodes_and_pixels(tmp_path):
    options = "--kind dfs --loops 0.5 --size 11 --count 40 --seed 1"
    mazes = plain(options, tmp_path)
    command(f"generate {options} --layout tokens -o tokens.txt", tmp_path)
    lines, other = (tmp_path / "tokens.txt").read_text().splitlines(), other_paths(mazes)
    nodes, node_steps = [(path[::2] // 2).tolist() for path in other], [letters[::2] for letters in other.directions]
    endings = [line.split("<PATH_START>")[1] for line in lines]
    pixels = [path.tolist() for path in other]
    for column in [{"text": lines}, {"text": endings}, {"path": nodes}, {"path": pixels}, {"text": node_steps}]:
        pd.DataFrame(column).to_parquet(tmp_path / "p.parquet")
        assert optimal("tokens.txt --predictions p.parquet", tmp_path).all()
    assert mazemill.verify(*mazes, nodes, layout="tokens")["optimal"].all()
    assert not mazemill.verify(*mazes, nodes)["valid"].any()


@pytest.mark.parametrize("answer", ["words", "letters", "cells", "distance"])
@pytest.mark.parametrize("moves", ["4", "octile"])
def test_prompts_reward_their_answers_and_not_their_echoes(answer, moves, tmp_path):
    options = f"{OPEN} --unsolvable 0.2 --moves {moves} --answer {answer}"
    command(f"generate {options} --layout verl -o verl.parquet", tmp_path)
    rows = pd.read_parquet(tmp_path / "verl.parquet")
    columns = {"maze": rows["maze"], "rules": rows["rules"]}
    assert rewards.shortest_path("Answer: " + rows["answer"], **columns) == [1] * 40
    assert rewards.shortest_path([chat[0]["content"] for chat in rows["prompt"]], **columns) == [0] * 40
    for row in rows.itertuples():
        assert rewards.compute_score(row.data_source, row.answer, row.reward_model["ground_truth"], row.extra_info) == 1
    rows[["answer"]].set_axis(["completion"], axis=1).to_csv(tmp_path / "p.csv", index=False)
    assert optimal(f"verl.parquet --predictions p.csv --moves {moves}", tmp_path).all()


@pytest.mark.parametrize(
    ("layout", "file"), [("prompts", "m.jsonl"), ("searchformer", "m.jsonl"), ("images", "pictures")]
)
def test_labels_and_other_paths_as_text(layout, file, tmp_path):
    other = other_paths(plain(OPEN, tmp_path))
    command(f"generate {OPEN} --layout {layout} -o {file}", tmp_path)
    if layout == "images":
        assert optimal("pictures --predictions pictures/metadata.csv", tmp_path).all()
        texts = [other.directions]
    elif layout == "prompts":
        texts = [pd.read_json(tmp_path / file, lines=True)["answer"], [str(path.tolist()) for path in other]]
    else:
        rows = pd.read_json(tmp_path / file, lines=True)
        plans = [" ".join(f"plan {col} {row}" for row, col in path) for path in other]
        texts = [rows["trace"] + " " + rows["plan"] + " eos", plans]
    for text in texts:
        pd.DataFrame({"text": text}).to_json(tmp_path / "p.jsonl", orient="records", lines=True)
        assert optimal(f"{file} --predictions p.jsonl", tmp_path).all()


def test_actions_and_policies_of_any_type(tmp_path):
    mazes = plain(f"{OPEN} --unsolvable 0.1", tmp_path)
    paths, actions, policies = other_paths(mazes), np.full((40, 30), 4), np.full((40, 9, 9), 4)
    for index, letters in enumerate(paths.directions):
        actions[index, : len(letters)] = policies[index][tuple(paths[index][:-1].T)] = [*map("RULD".index, letters)]
    for name, classes, axis in [("actions", actions, -1), ("policies", policies, 1), ("policies", policies, -1)]:
        scores = as_scores(classes, 5, axis)
        for array in [classes, classes.astype(np.uint8), scores, scores.astype(np.float16)]:
            for given in [array, np.asfortranarray(array), list(array)]:
                assert mazemill.verify(*mazes, **{name: given}, order="RULD")["optimal"].all()
        np.savez(tmp_path / "p.npz", **{name: scores})
        pd.DataFrame({name: classes.tolist()}).to_parquet(tmp_path / "p.parquet")
        for file in ["p.npz", "p.parquet"]:
            assert optimal(f"plain.npz --predictions {file} --order RULD", tmp_path).all()
        assert not mazemill.verify(*mazes, **{name: scores * np.nan})["valid"].any()


def test_a_padded_mask_is_not_taken_for_scores_of_tokens():
    assert mazemill.verify(MAZE, predictions=np.pad([[1, 0, 0], [1, 1, 1]], [(0, 4), (0, 3)]))["optimal"]


def test_a_tensor_with_a_gradient_is_detached():
    class Tensor:
        requires_grad = True

        def detach(self):
            return np.array([1, 3, 3])

    assert mazemill.verify(MAZE, actions=Tensor())["optimal"] is True


def test_ids_keep_the_order_of_the_predictions():
    texts, columns = ["no path", "DRR", "right", None, "RR"], ["id", "sample", "optimal", "prefix", "remaining"]
    scores = mazemill.verify([MAZE, "S#T"], texts=texts, ids=[1, 0, 0, 1, 0], columns=columns)
    assert [array.tolist() for array in scores.values()] == [
        [1, 0, 0, 1, 0],
        [0, 0, 1, 1, 2],
        [True, True, False, False, False],
        [0, 3, 1, 0, 1],
        [-1, 0, 2, -1, 2],
    ]
    assert [mazemill.pass_at_k(scores, k) for k in [1, 2]] == pytest.approx([5 / 12, 5 / 6])
    with pytest.raises(ValueError, match="k is 3; give 1 to 2"):
        mazemill.pass_at_k(scores, 3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "exactly one of"),
        ({"predictions": "DRR", "texts": "DRR"}, "exactly one of"),
        ({"texts": ["DRR", "RDR"]}, "give ids"),
        ({"texts": "DRR", "ids": [0, 0, 0]}, "this is one text"),
        ({"texts": ["DRR"], "ids": [1]}, "1 has no maze"),
        ({"texts": ["DRR"], "ids": [0, 0]}, "there are 1 for 2 ids"),
        ({"texts": "DRR", "order": "UDLR"}, "order= is for actions"),
        ({"texts": "DRR", "base": 2}, "give 0 or 1"),
        ({"actions": [1], "order": "UU"}, "appears twice"),
        ({"actions": np.zeros(1), "ids": [0]}, r"the shape is \(1,\)"),
    ],
)
def test_a_slip_is_named(options, words):
    with pytest.raises((TypeError, ValueError), match=words):
        mazemill.verify(MAZE, **options)


@pytest.mark.parametrize(("dtype", "distances"), [(np.uint8, np.int64), (np.float32, np.float64)])
def test_costs_decide_what_is_optimal(dtype, distances):
    grids, masks = np.array([[[1, 9, 1], [1, 2, 1]]] * 2, dtype), np.array([[[1, 0, 1], [1, 1, 1]], [[1] * 3, [0] * 3]])
    scores = mazemill.verify(grids, (0, 0), (0, 2), masks, costs="enter")
    assert [scores[name].tolist() for name in ["optimal", "length", "distance"]] == [[True, False], [5, 10], [5, 5]]
    assert scores["length"].dtype == scores["distance"].dtype == distances


def test_rewards_take_what_trainers_pass():
    def chat(role, content):
        return [{"role": "system", "content": "DRR"}, {"role": role, "content": content}]

    prompt, rules = "Solve it, as in\nAnswer: DRR", "moves=4 answer=words"
    cases = [
        (chat("assistant", "RDR"), MAZE, rules, 1),
        (chat("assistant", [{"type": "text", "text": "DUDRR"}]), MAZE, rules, 0.3),
        (chat("user", "DRR"), MAZE, rules, 0),
        (prompt, MAZE, rules, 0),
        (prompt + "\nRDR", MAZE, rules, 1),
        ("\ud800", MAZE, rules, 0),
        (None, "S#T", rules, 0),
        ("infeasible", "S#T", rules, 1),
        ("CR", MAZE, rules, 0),
        ("CR", MAZE, "moves=8 corners=cut answer=letters", 1),
        ("3", MAZE, "moves=4 answer=distance", 1),
    ]
    for repeats in [1, 500]:
        completions, mazes, each_rules, expected = (list(column) * repeats for column in zip(*cases, strict=True))
        columns = {"maze": mazes, "rules": each_rules, "prompts": [chat("user", prompt)] * len(mazes)}
        assert rewards.shortest_path(completions=completions, trainer_state=object(), **columns) == expected
    assert rewards.compute_score("mazemill", "RDR", "DRR", {"maze": MAZE, "rules": rules}) == 1
    for maze in ["", "S.T\n\nS.T", "S..", "S.T\n.", "S0T"]:
        with pytest.raises(ValueError, match=r"maze\[1\]"):
            rewards.shortest_path(["RR"] * 3, maze=["S.T", maze, "S.T"])


@pytest.mark.parametrize("size", [7, (1, 7)])
@pytest.mark.parametrize("answer", ["words", "distance"])
def test_a_table_of_prompts_is_scored_under_its_rules(size, answer):
    data = mazemill.generate(count=9, seed=1, kind="noise", size=size, moves=8, layout="prompts", answer=answer)
    for table in [data, pd.DataFrame(data)]:
        assert mazemill.verify(table, texts=data["answer"], moves=8)["optimal"].tolist() == [True] * 9
        assert mazemill.verify(table, texts=data["answer"])["optimal"].tolist() == [True] * 9
        with pytest.raises(ValueError, match=r"moves=8.*leave out moves"):
            mazemill.verify(table, texts=data["answer"], moves=4)


def test_a_table_of_several_sizes_is_read_back():
    data = mazemill.generate(count=20, seed=1, size="7-11", labels=["actions", "mask", "policy"])
    scores = data["policy"][:, None] >> np.arange(4)[:, None, None] & 1
    for given in [{"actions": data["actions"]}, {"predictions": data["mask"]}, {"policies": scores}]:
        assert mazemill.verify(data, **given)["optimal"].tolist() == [True] * 20
    corner = mazemill.solve(data, targets="bottom-right")
    assert corner.tolist() == [mazemill.solve(text, targets="bottom-right") for text in mazemill.to_text(data)]


def test_a_list_of_strings_is_read_as_each_is_alone():
    texts = mazemill.to_text(mazemill.generate(count=30, seed=1, kind="noise", size="2-6"))
    texts += ["S.T", "\nS\n.\nT\n", "S#T\n###\n", "T.S.T\n....."]
    for ends in [{}, {"sources": (0, 0)}, {"targets": "bottom-right"}]:
        assert mazemill.solve(texts, **ends).tolist() == [mazemill.solve(text, **ends) for text in texts]
    with pytest.raises(ValueError, match=r"grids\[1\].*second source"):
        mazemill.solve([MAZE, "S.S\n..T"])
