/*
 * Turns the rooms of this area into locations, a few in each call_out, since one
 * call runs out of ticks at a few hundred. Load this file, call start() in it, and
 * follow /log/thalweg_import.
 *
 * Pass 1 converts each room, places it and saves it.
 * Pass 2 points each location's exits at the other locations.
 */

#include <room/location.h>

#define ROOMS "@PATH@/rooms/"
#define LOCATIONS "@SAVE_PATH@/rooms/"
#define CELL_LISTS "@PATH@/import/cells"
#define CELL_LIST_COUNT @LISTS@
#define MAP_NAME "@MAP_NAME@"
#define BATCH_SIZE 5
#define IMPORT_LOG "thalweg_import"

private int failures;

private void report(string text)
{
  log_file(IMPORT_LOG, MAP_NAME + ": " + text + "\n");
}

/* The driver holds only so many objects, but unloading a room throws out whoever is in it. */
private void unload_if_empty(object room)
{
  object *inside;
  int i;

  if (!room)
    return;

  inside = all_inventory(room);
  for (i = 0; i < sizeof(inside); i++)
    if (inside[i]->query_player())
      return;

  /* The rest are the room's own items and creatures, which it makes again when it is loaded. */
  for (i = 0; i < sizeof(inside); i++)
    if (inside[i])
      inside[i]->dest_me();
  room->dest_me();
}

private void convert_cell(mixed *cell)
{
  object room, location;

  catch(room = load_object(ROOMS + cell[0]));
  if (!room)
    error("the room does not compile. To see why, type: load " + ROOMS + cell[0] + ".c");

  location = load_object(LOCATION_HANDLER)->convert_room_to_location(room);
  location->set_map_name(MAP_NAME);
  location->set_coordinates(cell[1], cell[2], cell[3]);
  if (cell[4])
    location->add_component(cell[4], ([ ]));
  location->save_me();
  location->clean_up();
  unload_if_empty(room);
}

private void link_cell(mixed *cell)
{
  object location;
  string *exits;
  int i;

  location = load_object(LOCATION_HANDLER)->load_location(LOCATIONS + cell[0] + ".o");
  if (!location)
    error("the room did not become a location in pass 1");

  exits = location->query_dest_dir()[..];
  location->update_exits_to_locations();
  location->save_me();
  location->clean_up();

  /* Linking loaded the rooms next door. */
  for (i = 1; i < sizeof(exits); i += 2)
    unload_if_empty(find_object(exits[i][..strlen(exits[i]) - 3]));
}

void run_batch(int pass, int list_number, int first)
{
  object list;
  mixed *cells;
  string problem;
  int i;

  list = load_object(CELL_LISTS + list_number);
  cells = list->query_cells();

  for (i = first; i < first + BATCH_SIZE && i < sizeof(cells); i++)
  {
    if (pass == 1)
      problem = catch(convert_cell(cells[i]));
    else
      problem = catch(link_cell(cells[i]));

    if (problem)
    {
      failures++;
      report("pass " + pass + ", " + cells[i][0] + ": " + problem);
    }
  }

  if (i < sizeof(cells))
  {
    call_out("run_batch", 0, pass, list_number, i);
    return;
  }

  destruct_object(list);
  report("pass " + pass + ", list " + (list_number + 1) + " of " + CELL_LIST_COUNT);

  if (list_number + 1 < CELL_LIST_COUNT)
    call_out("run_batch", 0, pass, list_number + 1, 0);
  else if (pass == 1)
    call_out("run_batch", 0, 2, 0, 0);
  else
    report("finished, with " + failures + " failures");
}

void start()
{
  failures = 0;
  call_out("run_batch", 0, 1, 0, 0);
}
