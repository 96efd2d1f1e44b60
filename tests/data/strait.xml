<?xml version="1.0"?>
<!DOCTYPE game SYSTEM "game.dtd">
<game>
  <info name="The Strait" version="1"/>
  <variableList>
    <variable name="capitals"><element name="Norhold"/><element name="Südmark"/></variable>
    <variable name="rulers"><element name="North"/><element name="South"/></variable>
  </variableList>
  <map>
    <territory name="Norhold"/>
    <territory name="Südmark"/>
    <territory name="Moor" water="false"/>
    <territory name="Fells"/>
    <territory name="1 Sea Zone" water="true"/>
    <territory name="2 Sea Zone" water="true"/>
    <!-- <territory name="Atlantis"/> -->
    <connection t1="Norhold" t2="Moor"/>
    <connection t1="Moor" t2="Norhold"/>
    <connection t1="Moor" t2="Südmark"/>
    <connection t1="Moor" t2="Fells"/>
    <connection t1="Norhold" t2="1 Sea Zone"/>
    <connection t1="Südmark" t2="2 Sea Zone"/>
    <connection t1="1 Sea Zone" t2="2 Sea Zone"/>
  </map>
  <resourceList><resource name="PUs"/></resourceList>
  <playerList>
    <player name="North"/>
    <player name="South"/>
    <alliance player="North" alliance="Crown"/>
    <alliance player="South" alliance="League"/>
  </playerList>
  <unitList>
    <unit name="infantry"/><unit name="armour"/><unit name="aaGun"/><unit name="factory"/>
    <unit name="fighter"/><unit name="transport"/><unit name="submarine"/><unit name="flagship"/>
  </unitList>
  <gamePlay>
    <delegate name="buy" javaClass="a.b.PurchaseDelegate"/>
    <delegate name="move" javaClass="a.b.MoveDelegate"/>
    <delegate name="fight" javaClass="a.b.BattleDelegate"/>
    <sequence>
      <step name="s1" delegate="buy" player="South"/><step name="s2" delegate="move" player="South"/>
      <step name="s3" delegate="fight" player="South"/><step name="s4" delegate="move" player="South"/>
      <step name="n1" delegate="buy" player="North"/><step name="n2" delegate="move" player="North"/>
      <step name="n3" delegate="fight" player="North"/><step name="n4" delegate="move" player="North"/>
    </sequence>
  </gamePlay>
  <production>
    <productionRule name="men"><cost resource="PUs" quantity="3"/><result resourceOrUnit="infantry" quantity="1"/></productionRule>
    <productionRule name="tanks"><cost resource="PUs" quantity="6"/><result resourceOrUnit="armour" quantity="1"/></productionRule>
    <productionFrontier name="usual"><frontierRules name="men"/><frontierRules name="tanks"/></productionFrontier>
    <playerProduction player="South" frontier="usual"/>
    <playerProduction player="North" frontier="usual"/>
  </production>
  <attachmentList>
    <attachment name="unitAttachment" attachTo="infantry" javaClass="games.strategy.triplea.attachments.UnitAttachment" type="unitType">
      <option name="movement" value="1"/><option name="attack" value="1"/><option name="defense" value="2"/>
      <option name="transportCost" value="2"/>
    </attachment>
    <attachment name="unitAttachment" attachTo="armour" javaClass="UnitAttachment">
      <option name="movement" value="2"/><option name="attack" value="3"/><option name="defense" value="3"/>
      <option name="canBlitz" value="true"/>
    </attachment>
    <attachment name="unitAttachment" attachTo="aaGun" javaClass="UnitAttachment">
      <option name="movement" value="1"/><option name="isAA" value="true"/>
    </attachment>
    <attachment name="unitAttachment" attachTo="factory" javaClass="UnitAttachment">
      <option name="isFactory" value="true"/>
    </attachment>
    <attachment name="unitAttachment" attachTo="fighter" javaClass="UnitAttachment">
      <option name="isAir" value="true"/><option name="movement" value="4"/><option name="attack" value="3"/>
      <option name="defense" value="4"/><option name="carrierCost" value="1"/>
    </attachment>
    <attachment name="unitAttachment" attachTo="transport" javaClass="UnitAttachment">
      <option name="isSea" value="true"/><option name="movement" value="2"/><option name="transportCapacity" value="5"/>
    </attachment>
    <attachment name="unitAttachment" attachTo="submarine" javaClass="UnitAttachment">
      <option name="isSea" value="true"/><option name="movement" value="2"/><option name="attack" value="2"/>
      <option name="defense" value="1"/><option name="isSub" value="true"/>
    </attachment>
    <attachment name="unitAttachment" attachTo="flagship" javaClass="UnitAttachment">
      <option name="isSea" value="true"/><option name="movement" value="2"/><option name="attack" value="4"/>
      <option name="defense" value="4"/><option name="hitPoints" value="2"/><option name="canBombard" value="true"/>
      <option name="carrierCapacity" value="1"/>
    </attachment>
    <attachment foreach="$capitals$:$rulers$" name="territoryAttachment" attachTo="@capitals@" javaClass="TerritoryAttachment" type="territory">
      <option name="production" value="6"/><option name="capital" value="@rulers@"/><option name="victoryCity" value="1"/>
    </attachment>
    <attachment name="territoryAttachment" attachTo="Moor" javaClass="TerritoryAttachment" type="territory">
      <option name="production" value="2"/><option name="originalOwner" value="South"/>
    </attachment>
    <attachment name="territoryAttachment" attachTo="Fells" javaClass="TerritoryAttachment" type="territory">
      <option name="isImpassable" value="true"/>
    </attachment>
    <attachment name="canalAttachment" attachTo="1 Sea Zone" javaClass="CanalAttachment" type="territory">
      <option name="canalName" value="Narrows"/><option name="landTerritories" value="Moor:Norhold"/>
    </attachment>
    <attachment name="canalAttachmentNarrows" attachTo="2 Sea Zone" javaClass="CanalAttachment" type="territory">
      <option name="canalName" value="Narrows"/><option name="landTerritories" value="Moor:Norhold"/>
    </attachment>
  </attachmentList>
  <initialize>
    <ownerInitialize>
      <territoryOwner territory="Norhold" owner="North"/>
      <territoryOwner territory="Südmark" owner="South"/>
      <territoryOwner territory="Moor" owner="South"/>
      <territoryOwner territory="Moor" owner="North"/>
    </ownerInitialize>
    <unitInitialize>
      <unitPlacement unitType="infantry" territory="Norhold" quantity="3" owner="North"/>
      <unitPlacement unitType="factory" territory="Norhold" quantity="1" owner="North"/>
      <unitPlacement unitType="aaGun" territory="Norhold" quantity="1" owner="North"/>
      <unitPlacement unitType="submarine" territory="1 Sea Zone" quantity="1" owner="North"/>
      <unitPlacement unitType="armour" territory="Südmark" quantity="2" owner="South"/>
      <unitPlacement unitType="factory" territory="Südmark" quantity="1" owner="South"/>
      <unitPlacement unitType="infantry" territory="Südmark" quantity="0" owner="South"/>
      <unitPlacement unitType="transport" territory="2 Sea Zone" quantity="1" owner="South"/>
      <unitPlacement unitType="flagship" territory="2 Sea Zone" quantity="1" owner="South"/>
      <unitPlacement unitType="fighter" territory="2 Sea Zone" quantity="1" owner="South"/>
    </unitInitialize>
    <resourceInitialize><resourceGiven player="North" resource="PUs" quantity="11"/></resourceInitialize>
  </initialize>
  <propertyList>
    <property name="WW2V2" value="true"/>
    <property name="Produce fighters on carriers" value="true"/>
    <property name="Allied Air Dependents" value="true"/>
    <property name="Roll AA Individually" value="true"/>
    <property name="Submersible Subs" value="true"/>
    <property name="Units Repair Hits End Turn" value="true"/>
    <property name="Total Victory" value="true"/>
    <property name="Crown Total Victory VCs" value="2"/>
    <property name="League Total Victory VCs"><value> 2 </value></property>
    <property name="notes"><value>&lt;b&gt;Ours.&lt;/b&gt; <![CDATA[<i>For tests.</i>]]></value></property>
  </propertyList>
</game>
